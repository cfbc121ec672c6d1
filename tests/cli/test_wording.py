"""What is printed at the edges: a certain cell, a ship of one cell, a fleet with no room."""

import pytest
from programs import PATIENT, mock

from sunkcost import Fleet, Position, Referee, Rules, bench
from sunkcost.bots.program import Program
from sunkcost.opponents.placers import uniform


def test_a_certain_best_cell_keeps_both_brackets(cli):
    lines = (
        cli("advise 'A1 hit' --size 3x3 --fleet 3 --agent density").out
        + cli("advise 'A1 hit, A2 hit' --size 3x3 --fleet 3 --agent density").out
    )
    assert "[50]" in lines and "[100]" in lines


def test_a_ship_of_one_cell_is_named_once_and_read_back():
    rules = Rules.load(size="26x3", fleet="1,1,2", feedback="reveal")
    for cell in range(3, rules.cells - 3):
        referee = Referee(Fleet.parse(f"A1 {rules.cell_name(cell)} Z1-Z2", rules))
        texts = [referee.fire(each).text(rules) for each in (0, cell, cell + 1)]
        assert texts[0] == "A1 sunk A1"
        assert Position.parse(", ".join(texts), rules) == referee.position
    assert str(referee.position).startswith("A1 sunk A1-A1")


def test_a_bot_is_still_told_a_range(tmp_path, monkeypatch):
    told, tell = [], Program._ask
    monkeypatch.setattr(Program, "_ask", lambda self, line: told.append(line) or tell(self, line))
    rules = Rules.load(size="2x2", fleet="1", feedback="reveal")
    bench(mock(tmp_path), rules=rules, fleets=[Fleet.parse("B1", rules)], games=1, move_time=PATIENT)
    assert "result B1 sunk B1-B1" in told


@pytest.mark.parametrize("command", ["play", "duel random random --workers 1"])
def test_a_tight_fleet_gets_advice_that_any_command_can_follow(cli, monkeypatch, command):
    monkeypatch.setattr(uniform, "_sweep_if_crowded", lambda rules: None)
    monkeypatch.setattr(uniform, "uniform_fleets", lambda *_: (None, False))
    assert cli(f"{command} --size 4x4 --fleet 4,4,4").refuses("too tightly", "a larger board or fewer ships")
