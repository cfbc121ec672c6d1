"""The engine in the page that needs no server gives the answers of the native one."""

import json
import shlex
from pathlib import Path

import pytest
from hosting import SITE, hosted

from sunkcost import InputError, Referee, Rules, place
from sunkcost.game import volley_size
from sunkcost.web.routes import table

DATA = Path(__file__).parents[2] / "data"
# As text, since Playwright is slow to pass objects.
ASK = """([route, body]) => sunkcost.ask(route, JSON.parse(body)).then(
    JSON.stringify, ({ status, detail, code }) => JSON.stringify({ status, detail, code }))"""


@pytest.fixture(scope="module")
def ask(browser, site):
    with hosted(site) as host, browser.new_page(service_workers="block") as page:
        page.on("console", lambda message: print(message.text))
        page.goto(f"{host.address}#/review")
        yield lambda route, body: json.loads(page.evaluate(ASK, [route, json.dumps(body)]))
        assert page.evaluate("() => sunkcost.heap") <= 300e6


def alike(value):
    """But for rounding, since the two have different libraries for `exp`, and JavaScript has only floats."""
    if isinstance(value, dict):
        return {key: alike(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(alike, value))
    rounded = isinstance(value, float) or (isinstance(value, int) and value > 2**53)
    return pytest.approx(value, rel=1e-4, abs=1e-6) if rounded else value


def test_the_exact_fixtures(ask):
    for name in ("positions.json", "shaped_positions.json"):
        for known in json.loads((DATA / name).read_text()):
            pairs = (shlex.split(each) for each in known["flags"].split("--")[1:])
            rules = {key.replace("rules", "preset"): (*value, True)[0] for key, *value in pairs}
            found = ask("odds", {"rules": rules, "position": known["position"], "prior": "uniform"})
            expected = {cell: count / known["layouts"] for cell, count in known["covered"].items()}
            assert found["layouts"] == known["layouts"], known["position"]
            assert found["probability"] == pytest.approx(expected, abs=1e-9)


def test_odds_that_would_take_too_much_memory_are_sampled(ask):
    found = ask("odds", {"rules": "german", "prior": "uniform"})
    assert (found["exact"], found["layouts"]) == (False, None)
    assert 0 < found["error"] < 0.01


@pytest.mark.parametrize("preset", ["classic", "salvo", "gamepigeon-8", "russian"])
def test_the_same_shots_through_a_whole_game(ask, preset):
    referee = Referee(place(Rules.load(preset), seed=1))
    while referee.afloat:
        body = {"rules": preset, "position": str(referee.position)}
        volley = ask("choose", body)
        assert volley == table.ask("choose", body)
        assert len(volley["shots"]) == volley_size(referee.fleet.rules)
        for cell in volley["shots"]:
            if referee.afloat:
                referee.fire(cell)


def test_every_route_under_rules_that_the_build_did_not_see(ask, monkeypatch):
    """A kernel or a kind of argument that the build missed would fail here, as would 32-bit integers."""
    monkeypatch.syspath_prepend(SITE)
    from tour import tour

    def both(route, body):
        found = ask(route, body)
        assert "detail" not in found, (route, body, found)
        # The rest draw a fleet, go by the clock, or may use the CNN.
        if route in ("odds", "advise", "position", "win", "record", "watch"):
            assert found == alike(table.ask(route, body)), (route, body)
        return found

    rules = [
        {"size": "7x5", "fleet": "4,3,2", "feedback": "name-hits", "limit": 33},
        {"size": "6x7", "fleet": "3,2,2,1,1,1", "touch": "none", "turns": "salvo"},
        {"size": "5x5", "fleet": "XX/XX,2,2", "feedback": "silent", "flip": True, "blocked": "B2"},
    ]
    tour(both, rules, seed=1)


def test_a_refusal_is_that_of_the_server(ask):
    body = {"position": "A1 sunk"}
    with pytest.raises(InputError) as refused:
        table.ask("odds", body)
    assert ask("odds", body) == {"status": 422, "detail": refused.value.cause, "code": refused.value.code}


def test_the_cnn_is_not_offered(ask):
    options, able = ask("options", {}), ask("agents", {})["agents"]
    assert set(options["levels"]) < set(able) <= set(options["agents"])
    assert {"cnn", "ensemble"} <= set(table.ask("agents")["agents"]) - set(options["agents"])
    assert "installed on a computer" in ask("explain", {})["left_out"][0]["reason"]
