"""One position analysed."""

import gc
import pickle
import re
import tracemalloc

import pytest

import sunkcost
from sunkcost.advice import Advice
from sunkcost.inference.methods import METHODS
from sunkcost.review import review

LATE = "A1 hit A2 hit A3 hit A4 hit A5 sunk C1 hit C2 hit C3 hit C4 sunk E1 hit E2 hit E3 sunk J9 hit"
FLAGS, SMALL = "--size 5x5 --fleet 3,2", sunkcost.Rules.load(size="5x5", fleet="3,2")
CALLS = {
    "advice": lambda cli: sunkcost.advise(LATE).to_json(),
    "advice that is kept": lambda cli: sunkcost.advise(LATE),
    "a prior": lambda cli: sunkcost.advise(LATE, "adaptive", prior="human").to_json(),
    "exact": lambda cli: sunkcost.advise(LATE, "exact").to_json(),
    "a review": lambda cli: review(
        "A1 miss, A3 hit, A4 sunk", rules=sunkcost.Rules.load(size="1x4", fleet="2")
    ),
    "the terminal": lambda cli: cli("advise", LATE),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_call_leaves_no_large_array_behind_with_the_collector_off(call, cli):
    CALLS[call](cli)
    gc.disable()
    tracemalloc.start()
    try:
        kept = [CALLS[call](cli) for _ in range(2)]
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert kept and held < 2 << 20 < 20 << 20 < peak


@pytest.mark.parametrize(("rules", "method"), [("classic", "count"), ("gamepigeon-8", "sweep")])
def test_the_odds_of_the_position_are_counted_once(rules, method, monkeypatch):
    def spy(batch, weights, budget):
        counts.append(batch.boards.shots.tolist() == [1])
        return real(batch, weights, budget)

    counts, real = [], METHODS[method]
    monkeypatch.setitem(METHODS, method, spy)
    advice = Advice(sunkcost.Position.parse("E5 hit", sunkcost.Rules.load(rules)))
    assert not counts
    assert advice.to_json() == advice.to_json()
    assert sum(counts) == 1


def test_advice_can_be_sent_to_another_process():
    advice = sunkcost.advise("E5 hit")
    assert pickle.loads(pickle.dumps(advice)).to_json() == advice.to_json()


def test_a_player_faces_a_stranger_unless_the_agent_or_the_caller_says_otherwise(cli):
    def prior(agent=None, **asked):
        return sunkcost.advise("A1 hit", agent, rules=SMALL, **asked).posterior.prior

    assert (prior(), sunkcost.posterior("A1 hit", rules=SMALL).prior) == ("stranger", "uniform")
    assert (prior("champion:prior=pool"), prior("champion:prior=pool", prior="edge")) == ("pool", "edge")
    assert review("A1 hit", "adaptive:prior=hidden", rules=SMALL).steps[0].before.prior == "hidden"
    sunkcost.Profile.open("Ann", create=True).record(SMALL, fleet=sunkcost.Fleet.parse("A1-A3 C1-C2", SMALL))
    own, flag = (
        cli(f"advise {FLAGS} --json {ann}").json for ann in ("--agent adaptive:profile=Ann", "--profile Ann")
    )
    assert own["belief"] == flag["belief"] != cli(f"advise {FLAGS} --json").json["belief"]


def test_the_terminal_says_what_is_believed_counted_and_left_out(cli):
    text = cli("advise 'A1 h, A2 s, B1 m, B2 m, B3 m, A3 m, E5 h, E4 h'", *FLAGS.split()).out
    assert (
        "The odds under the prior stranger are exact. Layouts left: 1" in text
        and "without the prior" not in text
    )
    assert (
        "They seem to keep their ships apart" in cli(f"advise {FLAGS} --prior spread+uniform:apart=0.9").out
    )
    assert re.search("are sampled.* Layouts left: 30,093,975,536", cli("advise --agent density").out)
    for prior, said in (("stranger", True), ("uniform", False)):
        text = cli(f"advise {FLAGS} --agent dial --explain --prior {prior}").out
        assert ("dial chooses without the prior" in text, "maps take no account" in text) == (said, said)
    found = cli(f"advise {FLAGS} --agent dial:strength=100 --explain --prior edge --json").json
    assert found["follows_belief"] is found["explanation"]["follows_belief"] is False
    assert found["shots"] == sunkcost.advise("", "dial:strength=100", rules=SMALL, prior="uniform").shots


def test_the_shots_left_know_a_fleet_that_keeps_coming_back():
    for _ in range(5):
        sunkcost.Profile.open("Ann", create=True).record(sunkcost.Rules.load(), sunkcost.place(seed=3))
    assert 17 < sunkcost.advise("", profile="Ann").shots_left < 21
