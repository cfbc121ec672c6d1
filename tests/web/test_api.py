import ast
import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st

from sunkcost import Race, Rules, advice
from sunkcost.opponents.profiles import Profile
from sunkcost.web import shapes
from sunkcost.web.app import create_app
from sunkcost.web.wording import for_the_web

SMALL = {"size": "5x5", "fleet": "3,2"}
NEW_GAME = {"rules": SMALL, "fleet": "A1-A3 C1-C2", "level": "density"}
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    app = create_app(hosts=["Boat.test"], folder=tmp_path_factory.mktemp("games"))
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
    monkeypatch.setattr(shapes, "_PART_SECONDS", -1)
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
    monkeypatch.setattr(shapes, "_PART_SECONDS", -1)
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
    assert post(client, "win", body).json() == race.prospects().to_json()
    parts = [post(client, "swing", body | {"start": start}).json() for start in (0, 1)]
    assert [part["next"] for part in parts] == [1, None]
    assert [part["rounds"] for part in parts] == [[point._asdict()] for point in race.swing()]


def test_a_game_that_cannot_be_recorded_makes_no_profile(client):
    for fault in ({"position": "C3 sunk"}, {"position": "A1 miss", "fleet": "A1-A3 C1-C2"}, {}):
        assert post(client, "record", {"rules": SMALL, "profile": "Ann", **fault}).status_code == 422
    assert Profile.names() == []


def test_no_message_of_the_library_reaches_the_web_with_a_flag(client, root):
    """The packages that are left out serve only commands."""
    reached = ("game", "inference", "agents", "placers", "opponents", "heatmaps", "session")
    files = (path for name in reached for path in (root / "src/sunkcost" / name).rglob("*.py"))
    nodes = [node for path in files for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    unsaid = {node.value for node in nodes if isinstance(node, ast.Expr)}
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in unsaid]
    flagged = [text for text in texts if isinstance(text, str) and re.search(r"\B--[a-z]", text)]
    assert len(flagged) > 3
    assert [text for text in map(for_the_web, flagged) if "--" in text] == []
    grid = {"rules": SMALL, "position": "~~~~~\n~***~\n~~!~~\n~~~~~\n~~~~~"}
    assert "own signs, such as" in post(client, "position", grid).json()["detail"]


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


def test_games_outlive_the_server_and_are_bounded(tmp_path):
    app = create_app(folder=tmp_path)
    app.state.store.limit = 3
    with TestClient(app, base_url="http://localhost") as first:
        games = [post(first, "games", NEW_GAME).json()["id"] for _ in range(5)]
    with TestClient(create_app(folder=tmp_path), base_url="http://localhost") as second:
        found = [second.get(f"/api/games/{game}").status_code for game in games]
    assert (sorted(found), found[-1]) == ([200, 200, 200, 404, 404], 200)


def test_slow_searches_do_not_stall_the_odds(client, monkeypatch):
    started, release = threading.Event(), threading.Event()
    monkeypatch.setattr(advice, "choose", lambda *_, **__: (started.set(), release.wait(600)))
    with ThreadPoolExecutor(12) as pool:
        slow = [pool.submit(post, client, "choose", {"rules": SMALL}) for _ in range(12)]
        try:
            assert started.wait(600)
            assert post(client, "odds", {"rules": SMALL}).status_code == 200
            assert not any(each.done() for each in slow)
        finally:
            release.set()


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


def test_an_impossible_position_names_its_entry(client):
    answer = post(client, "odds", {"position": "B1 miss, A2 miss, A1 hit, F6 miss"})
    assert (answer.status_code, answer.json()["entry"]) == (422, 2)


@pytest.mark.parametrize(
    ("content", "headers", "status"),
    [
        (b"{", JSON, 400),
        (b"\xff\xfe\x00", JSON, 400),
        (b"[" * 100_000, JSON, 400),
        (b"[]", JSON, 422),
        (b"", JSON, 422),
        (b"position=E5", {"Content-Type": "text/plain"}, 415),
        (b" " * 2**21, JSON, 413),
        (iter([b" " * 2**19] * 3), JSON, 413),
    ],
    ids=["cut", "binary", "deep", "list", "empty", "form", "large", "chunked"],
)
def test_bad_bodies_get_a_cause(content, headers, status, client):
    answer = client.post("/api/advise", content=content, headers=headers)
    assert answer.status_code == status
    assert isinstance(answer.json()["detail"], str)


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
    document = client.app.openapi()
    path = data.draw(
        st.sampled_from([p for p, item in document["paths"].items() if "post" in item and "{" not in p])
    )
    name = document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"]["$ref"]
    schema = document["components"]["schemas"][name.rpartition("/")[2]]
    body = schema["examples"][0] | {"rules": {"size": "6x7", "fleet": "3,2"}}
    body[data.draw(st.sampled_from(list(schema["properties"])))] = data.draw(JUNK)
    assert post(client, path.removeprefix("/api/"), body).status_code in (200, 201, 422)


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
