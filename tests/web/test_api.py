import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from unittest.mock import ANY

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st

from sunkcost import Fleet, InputError, Race, Rules
from sunkcost.opponents.profiles import Profile
from sunkcost.web.app import create_app
from sunkcost.web.routes import analysis, store
from sunkcost.web.routes.table import ROUTES, ask, read, refusal

SMALL = {"size": "5x5", "fleet": "3,2"}
NEW_GAME = {"rules": SMALL, "fleet": "A1-A3 C1-C2", "level": "density"}
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client():
    app = create_app(hosts=["Boat.test"])
    with TestClient(app, base_url="http://localhost:8000") as client:
        yield client


def post(client, route, body=None, headers=None):
    """Sent as ASCII, so that a lone surrogate can travel."""
    return client.post(f"/api/{route}", content=json.dumps(body or {}), headers=JSON | (headers or {}))


def test_advise_answers_as_the_command_does(client, cli):
    body = {"position": "E5 miss, F6 hit", "rules": "classic"}
    expected = cli("advise --json", body["position"]).json
    assert post(client, "advise", body).json() == expected
    halves = post(client, "odds", body).json() | post(client, "choose", body).json()
    assert halves.items() <= expected.items()


def test_a_grid_may_come_in_other_signs_with_a_ship_down(client, cli):
    body = {"position": "~~~~~\n~***~\n~~!~~\n~~~~~\n~~~~~\n1 sunk", "rules": SMALL, "signs": "miss=! hit=*"}
    expected = cli("advise --json --size 5x5 --fleet 3,2 --signs", body["signs"], body["position"]).json
    assert post(client, "advise", body).json() == expected
    assert sum(expected["afloat"]) == pytest.approx(1)
    assert post(client, "position", body).json()["grid"].endswith("E . . . . .\n1 sunk")


def test_a_review_in_parts_adds_up_to_the_command(client, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(analysis, "_PART_SECONDS", -1)
    (tmp_path / "game").write_text(text := "A1 miss, C3 hit, E5 miss, C4 sunk 2")
    whole, parts = cli("review --size 5x5 --fleet 3,2 --json", tmp_path / "game").json, [{"next": 0}]
    while parts[-1]["next"] is not None:
        parts.append(
            post(client, "review", {"rules": SMALL, "position": text, "start": parts[-1]["next"]}).json()
        )
    assert len(parts[1:]) == 4
    for total in ("hits", "par", "given_away", "luck"):
        assert sum(part[total] for part in parts[1:]) == pytest.approx(whole[total])


def test_both_boards_come_back_with_the_turn_and_the_chance_of_winning(client, monkeypatch):
    monkeypatch.setattr(analysis, "_PART_SECONDS", -1)
    rules = Rules.load(**SMALL, turns="again")
    body = {
        "rules": SMALL | {"turns": "again"},
        "position": "E5 miss",
        "mine": "A1-A3 C1-C2",
        "incoming": "C1 C2",
    }
    race = Race.of(body["position"], body["mine"], body["incoming"], rules=rules)
    shown = post(client, "position", body).json()["race"]
    assert (shown["turn"], shown["last"]) == ("them", "them")
    assert [shot["text"] for shot in shown["latest"]] == ["C1 hit", "C2 sunk 2"]
    assert post(client, "win", body).json() == race.prospects().to_json() | {"against": "person"}
    parts = [post(client, "swing", body | {"start": start}).json() for start in (0, 1)]
    assert [part["next"] for part in parts] == [1, None]
    assert [part["rounds"] for part in parts] == [[point._asdict()] for point in race.swing()]


def test_a_game_that_cannot_be_recorded_makes_no_profile(client):
    for fault in ({"position": "C3 sunk"}, {"position": "A1 miss", "fleet": "A1-A3 C1-C2"}, {}):
        assert post(client, "record", {"rules": SMALL, "profile": "Ann", **fault}).status_code == 422
    assert Profile.names() == []


def test_a_record_is_replaced_by_its_id_or_as_a_repeat_and_can_be_taken_back():
    def record(position, **more):
        answer = ask("record", {"rules": SMALL, "profile": "Ann", "position": position, **more})
        return answer["added"], answer["games"]

    assert [record("A1 hit") for _ in range(2)] == [(True, 1), (False, 1)]
    assert [record("B1 hit", game="one"), record("C1 hit", game="two")] == [(True, 2), (True, 3)]
    assert record("B1 hit, B2 miss", game="one") == (False, 3)
    assert ask("unrecord", {"profile": "ann", "game": "two"}) == {"profile": "Ann", "games": 2}
    assert [str(game.outgoing) for game in Profile.open("Ann").games()] == ["A1 hit", "B1 hit, B2 miss"]
    for game in ("two", ""):
        with pytest.raises(InputError):
            ask("unrecord", {"profile": "Ann", "game": game})


def test_text_is_read_in_the_labels_and_answers_keep_a1():
    rules = SMALL | {"labels": "СЛОВА 0-4"}
    typed = ask("position", {"rules": rules, "position": "Л1 hit", "mine": "С0-С2 О0-О1", "incoming": "О1"})
    kept = {"position": "B2 hit", "mine": "A1-A3 C1-C2", "incoming": "C2", "labelled": False}
    assert typed == ask("position", {"rules": rules, **kept})
    assert (typed["text"], typed["labelled_text"], typed["race"]["incoming"]["text"]) == (
        "B2 hit",
        "Л1 hit",
        "C2 hit",
    )
    with pytest.raises(InputError, match="А4"):
        ask("position", {"rules": rules, **kept, "incoming": "A1 A2 A3 C1 C2 E5"})
    # The two positions are equal, but for their labels.
    question = {"position": "B1 miss", "labelled": False, "prior": "uniform"}
    plain, labelled = (ask("advise", question | {"rules": each}) for each in (SMALL, rules))
    assert plain["shots"] == labelled["shots"] and (plain["reason"][:2], labelled["reason"][:2]) == (
        "C3",
        "О2",
    )


def test_advice_about_flags_is_left_out(client, cli):
    grid = "~~~~~\n~***~\n~~!~~\n~~~~~\n~~~~~"
    for route, body, command in (
        ("position", {"rules": SMALL, "position": grid}, ("advise --size 5x5 --fleet 3,2", grid)),
        ("odds", {"position": "Б2 hit"}, ("advise", "Б2 hit")),
        ("odds", {"profile": "Ann"}, ("advise --profile Ann",)),
        ("choose", {"agent": "crowded"}, ("advise --agent crowded",)),
        ("choose", {"rules": SMALL, "agent": "cnn"}, ("advise --size 5x5 --fleet 3,2 --agent cnn",)),
    ):
        detail, printed = post(client, route, body).json()["detail"], cli(*command).err
        assert detail in printed and re.search("--|`", printed) and not re.search("--|`", detail)
    assert post(client, "explain", {"agent": "exact"}).json()["detail"] == "'exact' blends no maps"


def test_the_routes_need_no_server_and_no_threads(root):
    sources = [path.read_text("utf-8") for path in (root / "src/sunkcost/web/routes").glob("*.py")]
    imported = {name for text in sources for name in re.findall(r"^ *(?:from|import) ([\w.]+)", text, re.M)}
    server = re.compile(r"fastapi|starlette|threading|asyncio|concurrent|sunkcost\.web\.(?!routes)")
    assert "pydantic" in imported and not list(filter(server.match, imported))


def test_the_table_answers_as_the_server_does(client):
    game = ask("games", NEW_GAME)["id"]
    fired = ask(f"games/{game}/shots", {"cells": ["A1"]})
    for path, answer in ((f"games/{game}", fired), ("options", ask("options"))):
        assert json.loads(json.dumps(answer)) == client.get(f"/api/{path}").json()
    for path, body, code in (
        (
            "odds",
            {"position": "B1 miss, A2 miss, A1 hit, F6 miss"},
            {"code": "impossible", "entry": 2, "suspects": ANY},
        ),
        ("odds", {"seed": "1"}, {"code": "bad-body", "key": "seed"}),
        ("odds", {"prior": "humane"}, {"code": "unknown", "what": "prior"}),
        ("choose", {"rules": SMALL, "agent": "cnn"}, {"code": "not-trained"}),
        ("games/0/reply", {}, {"code": "not-found"}),
    ):
        with pytest.raises(InputError) as refused:
            ask(path, body)
        answer = post(client, path, body)
        assert refusal(refused.value) == (answer.status_code, answer.json())
        assert answer.json() == {"detail": refused.value.cause, **code}
    with pytest.raises(InputError, match="no route"):
        ask("advice")


def test_the_belief_is_a_strangers_or_a_mix_or_that_of_a_game_against_the_engine():
    game = ask("games", NEW_GAME | {"level": "adaptive"})
    asked = [{}, {"prior": "edge+spread"}, {"game": game["id"]}]
    priors = [ask("odds", {"rules": SMALL, **each})["prior"] for each in asked]
    assert priors == ["stranger", "edge+spread", "hidden"] and game["prior"] == "hidden"
    assert not ask("choose", {"rules": SMALL, "agent": "density"})["follows_belief"]


def test_an_impossible_position_comes_with_its_suspects(client):
    answer = post(client, "odds", {"position": "C3 sunk"}).json()
    assert answer["suspects"] == [{"entry": 0, "change": "C3 miss", "chance": 1.0}]


def test_advice_follows_a_profile_that_has_changed(client):
    question = {"rules": SMALL, "profile": "Ann"}
    profile, chances = Profile.open("Ann", create=True), []
    for _ in range(2):
        chances.append(ask("odds", question)["probability"]["A1"])
        profile.record(fleet=Fleet.parse("A1-A3 C1-C2", rules := Rules.load(**SMALL)), rules=rules)
    assert chances[0] < chances[1]


def test_the_fleet_stays_secret_to_the_end(client):
    answers = [post(client, "games", NEW_GAME).json()]
    path, cells = f"games/{answers[0]['id']}", iter(f"{letter}{n}" for letter in "ABCDE" for n in range(1, 6))
    while turn := answers[-1]["turn"]:
        move = ("reply",) if turn == "engine" else ("shots", {"cells": [next(cells)]})
        answers.append(post(client, f"{path}/{move[0]}", *move[1:]).json())
        assert client.get(f"/api/{path}").json() == answers[-1]
    secret = answers.pop()["reveal"]["secret"]
    assert {answer["commitment"] for answer in answers} == {sha256(secret.encode()).hexdigest()}
    assert secret.split()[0] not in json.dumps(answers)
    assert "game is over" in post(client, f"{path}/reply").text


def test_a_new_game_shows_the_same_whatever_is_hidden(client):
    one, other = (post(client, "games", NEW_GAME).json() for _ in range(2))
    assert {key for key in one if one[key] != other[key]} == {"id", "commitment"}


def test_two_shots_at_once_take_one_turn(client):
    path = f"games/{post(client, 'games', NEW_GAME).json()['id']}/shots"
    with ThreadPoolExecutor(5) as pool:
        answers = pool.map(lambda n: post(client, path, {"cells": [f"A{n}"]}).status_code, range(1, 6))
    assert sorted(answers) == [200, 422, 422, 422, 422]


def test_games_outlive_the_server_and_are_bounded(client, monkeypatch):
    monkeypatch.setattr(store, "MAX_GAMES", 3)
    games = [ask("games", NEW_GAME)["id"] for _ in range(5)]
    found = [client.get(f"/api/games/{game}").status_code for game in games]
    assert (sorted(found), found[-1]) == ([200, 200, 200, 404, 404], 200)


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("advise", {"position": "K1 miss"}, "K1"),
        ("advise", {"position": "E5 miss, E5 hit"}, "E5"),
        ("advise", {"position": 5}, "position"),
        ("advise", {"postion": ""}, "postion"),
        ("advise", {"rules": 5}, "rules"),
        ("advise", {"rules": "rules.toml"}, "unknown preset"),
        ("advise", {"rules": {"size": "100x100"}}, "26"),
        ("advise", {"rules": {"size": "5x5", "fleet": "5,5,5,5", "touch": "none"}}, "fit"),
        ("advise", {"rules": {"size": "26x26", "fleet": list(range(1, 12))}}, "different ship lengths"),
        ("advise", {"agent": "exec:true"}, "unknown agent"),
        ("advise", {"agent": "bot.py:Bot"}, "unknown agent"),
        ("advise", {"agent": "montecarlo:samples=100000"}, "unknown agent"),
        ("advise", {"prior": "human:apart=1"}, "unknown prior"),
        ("advise", {"profile": "nobody"}, "unknown profile"),
        ("advise", {"shots": 0}, "shots"),
        ("advise", {"seed": float("nan")}, "seed"),
        ("advise", {"rules": "\ud800"}, "ud800"),
        ("choose", {"position": "C3 sunk destroyer"}, "C3"),
        ("explain", {"position": "C3 sunk destroyer"}, "C3"),
        ("answers", {"position": "C3 hit", "cell": "C3", "result": "sunk"}, "shot twice"),
        ("review", {"position": ""}, "nothing to review"),
        ("review", {"position": "A1 miss", "volleys": []}, "volleys"),
        ("games", NEW_GAME | {"fleet": "A1-A3 A1-B1"}, "overlap"),
        ("games", NEW_GAME | {"level": "exec:true"}, "unknown agent"),
        ("place", {"rules": {"size": "14x14", "fleet": [5] * 26}}, "too crowded"),
        ("place", {"rules": SMALL, "fleet": "A1-A3 A1-B1"}, "overlap"),
        ("place", {"hidden": True, "profile": "x.py:Hide"}, "unknown profile"),
        ("agents", {"rules": {"size": "5x5", "fleet": "5,5,5,5", "touch": "none"}}, "fit"),
        ("position", {"incoming": "A1"}, "'mine'"),
        ("win", {}, "'mine'"),
        ("win", {"rules": SMALL, "mine": "A1-A3 C1-C2", "against": "exec:true"}, "unknown agent"),
        ("review", {"position": "A1 miss", "agent": "exec:true"}, "unknown agent"),
        ("games", {}, "fleet"),
        ("games/0/shots", {"cells": ["A1"]}, "no such game"),
        ("watch", {"agents": ["random", "bot.py:Bot"]}, "unknown agent"),
        ("watch", {"agents": ["random", "random"], "moves": ["A1", "A1", "A1"]}, "shot twice"),
    ],
)
def test_bad_requests_get_the_cause(route, body, cause, client):
    answer = post(client, route, body)
    assert answer.status_code in (404, 422)
    assert cause in answer.json()["detail"]


@pytest.mark.parametrize(
    ("content", "headers", "status"),
    [
        (b"{", JSON, 400),
        (b"\xff\xfe\x00", JSON, 400),
        (b"[" * 100_000, JSON, 400),
        (b"[]", JSON, 422),
        (b"position=E5", {"Content-Type": "text/plain"}, 415),
        (b" " * 2**21, JSON, 413),
        (iter([b" " * 2**19] * 3), JSON, 413),
    ],
    ids=["cut", "binary", "deep", "list", "form", "large", "chunked"],
)
def test_bad_bodies_get_a_cause(content, headers, status, client):
    answer = client.post("/api/advise", content=content, headers=headers)
    assert answer.status_code == status
    assert answer.json()["detail"] and answer.json()["code"]


WORDS = st.sampled_from(
    ["A1", "B2 hit", "A1 sunk 2", "3x3", "2,1", "exact", "salvo", "sunk", "", "\0", "\ud800"]
)
KEYS = st.sampled_from(
    ["size", "fleet", "preset", "touch", "feedback", "turns", "letters", "version", "\ud800"]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.sampled_from([-1, 0, 1, 2, 10**30, 1.5]) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=100)
@given(st.data())
def test_no_body_causes_a_500(client, data):
    path = data.draw(st.sampled_from([path for path in ROUTES if "rules" in ROUTES[path].body.model_fields]))
    body = ROUTES[path].body.example() | {"rules": {"size": "6x7", "fleet": "3,2"}}
    body[data.draw(st.sampled_from(list(ROUTES[path].body.model_fields)))] = data.draw(JUNK)
    assert post(client, path, body).status_code in (200, 201, 404, 422)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost:8000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "boat.test:8000", "Origin": "http://boat.test:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "other.test:8000", "Origin": "http://other.test:8000"}, 403),
    ],
)
def test_only_our_own_pages_can_change_a_game(headers, status, client):
    path = f"games/{post(client, 'games', NEW_GAME).json()['id']}"
    assert post(client, f"{path}/resign", headers=headers).status_code == status
    assert client.get(f"/api/{path}").json()["winner"] == ("engine" if status == 200 else None)


def test_the_api_describes_itself_with_examples_of_the_right_form(client):
    paths, page = client.get("/openapi.json").json()["paths"], client.get("/docs").text
    assert list(paths) == [f"/api/{path}" for path in ROUTES]
    assert all(f"{route.method} /api/{path}<" in page for path, route in ROUTES.items())
    assert all(
        key in page for key in ("seed</code> (default 0)", "signs</code> (default null)", "cell</code> (req")
    )
    for path, route in ROUTES.items():
        read(path.format(game="0"), route.body.example())


def test_pages_load_nothing_from_elsewhere(client, root):
    for page in ("/", "/docs"):
        assert "default-src 'self'" in client.get(page).headers["Content-Security-Policy"]
    files = [
        path
        for path in (root / "src/sunkcost/web/static").rglob("*.*")
        if path.suffix not in (".svg", ".png")
    ]
    assert len(files) > 10
    assert [path.name for path in files if re.search(r"https?://|innerHTML", path.read_text("utf-8"))] == []


def test_serve_refuses_a_port_in_use(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli("serve --port", taken.getsockname()[1]).refuses("cannot listen")
    assert cli("serve --port 70000").refuses("port")
