"""Charts of a bench."""

from itertools import combinations

import pytest
from matplotlib.figure import Figure

from sunkcost import Rules, bench

SMALL = Rules.load(size="5x5", fleet="3,2")
SEVEN = (
    "random",
    "adjacent",
    "memory",
    "parity",
    "density",
    "exact",
    "density:favour=2.000000000000000000000000001",
)


def test_seven_agents_get_their_means_a_colour_each_and_labels_that_do_not_collide(tmp_path, monkeypatch):
    drawn, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, path: (save(self, path), drawn.append(self)))
    result = bench(*SEVEN, rules=SMALL, games=50, workers=1)
    result.plot(tmp_path / "chart.png")
    means, _, finished = drawn[0].axes
    ranked = sorted(result.agents, key=lambda score: score.mean.value)
    assert [text.get_text() for text in means.texts] == [f"{each.agent}: {each.mean}" for each in ranked]
    assert len({line.get_color() for line in finished.lines}) == 7
    texts = [*means.texts, *drawn[0].legends[0].texts]
    boxes = [text.get_window_extent() for text in texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert not any(axes.bbox.overlaps(drawn[0].legends[0].get_window_extent()) for axes in drawn[0].axes)
    assert all(drawn[0].bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize("games", [1, 20])
def test_bench_writes_a_pdf(cli, tmp_path, games):
    assert cli(f"bench density --games {games} --workers 1 --plot", tmp_path / "chart.pdf").code == 0
    assert (tmp_path / "chart.pdf").read_bytes().startswith(b"%PDF")


def test_an_explanation_draws_each_sources_map_and_the_blend(cli, tmp_path):
    small = "--size 4x5 --fleet 3,2 --agent ensemble:weights=1/0/0.5/0"
    assert cli(f"advise 'B2 hit' {small} --explain --plot", tmp_path / "maps.svg").code == 0
    drawn = (tmp_path / "maps.svg").read_text()
    assert "montecarlo: weight 0.5, share 50%" in drawn and "blend" in drawn and drawn.count('"axes_') == 4
