import json

import pytest

from sunkcost import InputError, Lab, Rules, tune_lattice
from sunkcost.agents.lattice import SHIPPED, read_table
from sunkcost.lab.gates.ledger import Ledger

TABLE = json.loads(SHIPPED.read_text())


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ("[" * 10**5, "damaged, or not JSON"),
        ({"version": 2}, "version 2, .* upgrade"),
        ({"version": True}, "whole number"),
        ({"version": 1, "name": "Ann", "games": []}, "tune-lattice`: it lacks 'weights'"),
        (TABLE | {"weights": {}}, "lacks the weight"),
        (
            TABLE | {"weights": {"rim": [[0] * 5, [0, 0, 99, 0, 0]]}},
            "'weights.rim.1.2' is '99': .* less than 50",
        ),
    ],
    ids=["deep", "newer", "version", "other kind", "missing", "damaged"],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, stored, cause):
    path = tmp_path / "mine.json"
    path.write_text(stored if isinstance(stored, str) else json.dumps(stored))
    with pytest.raises(InputError, match=rf"mine\.json as .*{cause}"):
        read_table(path)


def test_a_damaged_checkpoint_is_refused(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(TABLE | {"state": {"mean": []}}))
    with pytest.raises(InputError, match="'table'"):
        tune_lattice(tmp_path / "run.json", Rules.load(), seed=TABLE["seed"])


def test_a_sealed_entry_with_a_wrong_field_is_refused(tmp_path):
    holdout = {"holdout": "h", "rules": {}, "placer": "uniform", "error_rate": 0.05, "salt": "", "hashes": []}
    Ledger(tmp_path).append(holdout | {"fleets": "many"})
    with pytest.raises(InputError, match="entry 1: 'fleets' is 'many'"):
        Lab(tmp_path).read()


def test_a_version_that_was_rewritten_with_a_point_is_read(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(TABLE | {"version": 1.0}))
    assert (read_table(tmp_path / "mine.json") == read_table(SHIPPED)).all()
