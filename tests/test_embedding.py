"""What a programmer needs to put the engine in a program of their own."""

import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from programs import SUNKCOST

import sunkcost
from sunkcost import Fleet, InputError, Position, Profile, Race, Rules, Session
from sunkcost.review import review

SMALL = Rules.load(size="4x4", fleet="3,2")


def finished(session):
    view = session.play()
    while view["turn"]:
        view = session.play(session.game.position(0).unshot[: view["guns"]])
    return view


@pytest.mark.parametrize("turns", ["single", "again", "salvo"])
@pytest.mark.parametrize("level", [35, "density:favour=3"])
def test_a_game_kept_as_json_between_moves_is_the_same_game(level, turns):
    whole = Session.start(level=level, rules=Rules.load(SMALL, turns=turns), engine_first=True)
    kept, view = whole.to_json(), whole.play()
    while view["turn"]:
        assert view["reveal"] is None and str(whole.seed) not in json.dumps(view)
        session = Session.from_json(json.loads(json.dumps(kept)))
        session.play()
        cells = whole.game.position(0).unshot[: view["guns"]]
        view, kept = session.play(cells), session.to_json()
        assert view == whole.play(" ".join(map(SMALL.cell_name, cells)))
    assert whole.race.winner == {"you": "you", "engine": "them"}[view["winner"]]


@pytest.mark.parametrize("cell", ["b2", ["B2"], 5, np.int64(5), np.array(5), np.array([5]), np.array("B2")])
def test_a_shot_may_take_any_plain_form(cell):
    assert Session.start(rules=SMALL).fire(cell).cells == (5,)


@pytest.mark.parametrize("cell", [None, 16, -1, 2.5, "", [[1]]])
def test_what_is_no_cell_is_refused(cell):
    with pytest.raises(InputError):
        Session.start(rules=SMALL).fire(cell)


def test_each_game_has_a_seed_of_its_own():
    fleet = "A1-A5 C1-C4 E1-E3 G1-G3 I1-I2"
    assert len({Session.start(fleet, 100, engine_first=True).reply().cells for _ in range(12)}) > 1


def test_a_class_keeps_its_memory_and_hears_the_whole_game():
    heard = []

    class Counter:
        next = -1

        def shoot(self, position, rng):
            self.next += 1
            return self.next

        def place(self, rules, rng):
            return "D2-D4 C3-C4"

        def incoming(self, cell):
            heard.append(cell)

        def gameover(self, won, fleet):
            heard.append((won, str(fleet)))

    session = Session.start("A1-A3 B1-B2", Counter, rules=SMALL)
    view = finished(session)
    assert (view["winner"], view["level"], heard) == ("engine", "Counter", [*range(6), (True, "A1-A3 B1-B2")])
    with pytest.raises(InputError, match="Python names it"):
        Session.from_json(session.to_json())
    assert Session.from_json(session.to_json(), level=Counter).view() == view


def test_a_program_plays_and_is_resumed_only_when_named():
    spec = f"exec:{shlex.join(SUNKCOST)} engine density"
    session = Session.start(level=spec, rules=SMALL)
    session.play("A1")
    with pytest.raises(InputError, match="unknown agent"):
        Session.from_json(session.text())
    assert finished(Session.from_json(session.text(), level=spec))["volleys"] == finished(session)["volleys"]


def test_a_game_goes_on_when_its_profile_is_deleted():
    session = Session.start(level="adaptive", rules=SMALL, profile="Ann")
    Profile.open("Ann").delete()
    assert finished(session)["winner"]


def test_the_dial_runs_steadily_from_random_to_lattice():
    specs = [f"dial:strength={strength}" for strength in range(0, 101, 20)]
    *dial, weakest, best = sunkcost.bench(*specs, "random", "lattice", games=1000, workers=1).agents
    means = [each.mean.value for each in dial]
    assert (means[0], means[-1]) == (weakest.mean.value, best.mean.value)
    assert all(5 < step < 16 for step in -np.diff(means))
    with pytest.raises(InputError, match="from 0 to 100"):
        Session.start(level=101)


@pytest.mark.parametrize("call", [sunkcost.advise, sunkcost.posterior, sunkcost.explain, review])
def test_text_will_do_for_a_position(call):
    position = Position.parse("B2 hit", SMALL)
    assert call("B2 hit", rules=SMALL).to_json() == call(position).to_json()
    with pytest.raises(InputError, match="other rules"):
        call(position, rules="classic")
    with pytest.raises(InputError, match="text or a Position"):
        call(["B2 hit"])


def test_threads_get_the_answers_that_one_would():
    def work(seed):
        session = Session.start(level="champion", rules=Rules.load(size=5, fleet="3,2"), seed=seed)
        session.play("B2")
        race = session.race
        return sunkcost.advise(race.position).to_json(), race.prospects(), finished(session)["volleys"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == list(map(work, range(8)))


def cells_drawn(value):
    return re.findall(r'<td title="(\w+)"[^>]*>([^<]+)</td>', value._repr_html_())


def test_boards_draw_themselves_in_a_notebook():
    rules = Rules.load(size="2x3", fleet="2", blocked="B3")
    position, fleet = Position.parse("A1 hit", rules), Fleet.parse("B1-B2", rules)
    assert cells_drawn(position) == [("A1", "x"), ("B3", "@")]
    assert cells_drawn(fleet) == [("B1", "S"), ("B2", "S"), ("B3", "@")]
    advice = sunkcost.advise(position, prior="uniform")
    assert cells_drawn(advice) == cells_drawn(advice.posterior)
    assert cells_drawn(advice) == [("A1", "x"), ("A2", "50"), ("B1", "50"), ("B3", "@")]
    assert cells_drawn(Race.of(position, fleet, "B1"))[2:] == [("B1", "x"), ("B2", "S"), ("B3", "@")]
    assert cells_drawn(Session.start(fleet)) == [("B3", "@"), *cells_drawn(fleet)]
