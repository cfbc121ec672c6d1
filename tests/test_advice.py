"""One position analysed."""

import gc
import pickle
import tracemalloc

import pytest

import sunkcost
from sunkcost.advice import Advice
from sunkcost.inference.methods import METHODS
from sunkcost.review import review

LATE = "A1 hit A2 hit A3 hit A4 hit A5 sunk C1 hit C2 hit C3 hit C4 sunk E1 hit E2 hit E3 sunk J9 hit"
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
