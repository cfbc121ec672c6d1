from pathlib import Path

import numpy as np
import pytest
import torch

from sunkcost import InputError, Position, Rules, bench, place, posterior
from sunkcost.heatmaps.model import SHIPPED, CnnModel
from sunkcost.heatmaps.planes import planes, with_odds
from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import tables
from sunkcost.lab.training import network
from sunkcost.lab.training import train as training
from sunkcost.lab.training.courses import Course, FirstCourse
from sunkcost.lab.training.data import Sampler, SelfPlayer
from sunkcost.lab.training.train import train
from sunkcost.opponents.placers.registry import FleetSource

SMALL = Rules.load(size="4x5", fleet="3,2")
QUICK = {"rules": SMALL, "placer": "edge+centre", "epochs": 3, "games": 40, "workers": 1}
BATCH = Batch.of([Position.parse(text, SMALL) for text in ("", "B2 hit", "A1 hit, A2 sunk 2, C3 miss")])
RELEASED = Path(__file__).parents[1] / "released/files/shipped-cnn.onnx"


def stop(entry):
    if entry["epoch"] == 1:
        raise KeyboardInterrupt


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.mark.parametrize("course", [Course, FirstCourse])
def test_the_onnx_graph_is_the_torch_network(course, monkeypatch):
    monkeypatch.setattr(network, "QUICK_HALVES", False)
    torch.manual_seed(0)
    one, copy = course(SMALL, 1).network, course(SMALL, 1).network
    for weights in one.parameters():
        torch.nn.init.normal_(weights, std=0.1)
    graph = one.export({})
    copy.adopt(graph)
    inputs = with_odds(BATCH) if course is Course else [planes(BATCH)]
    expected = copy(*(torch.tensor(each).float() for each in inputs)).sigmoid().detach().numpy()
    assert CnnModel(graph).chances(BATCH)[BATCH.unshot] == pytest.approx(expected[BATCH.unshot], abs=1e-5)


@pytest.mark.parametrize("fleet", ["3", "hook XX/X."])
def test_a_new_network_gives_the_uniform_odds(fleet):
    position = Position.parse("B2 hit, C3 miss", Rules.load(size="4x5", fleet=fleet, blocked="A1"))
    chances = CnnModel(Course(position.rules, 1).network.export({})).chances(Batch.of([position]))[0]
    assert chances[position.unshot] == pytest.approx(
        posterior(position).grid.ravel()[position.unshot], abs=1e-4
    )


def test_a_sampler_notes_a_share_of_the_moves_with_the_hidden_fleet_as_label():
    whole, some = (Sampler(SMALL, n).examples(FleetSource("edge"), 0, "test", range(100)) for n in (1, 4))
    assert len(some.labels) == pytest.approx(len(whole.labels) / 4, rel=0.1)
    marks = some.inputs[0].reshape(len(some.labels), -1, SMALL.cells) > 0
    assert not some.labels[marks[:, 1]].any() and some.labels[marks[:, 2] | marks[:, 3]].all()


@pytest.mark.parametrize("placer", ["uniform", "edge"])
def test_labels_stay_with_their_positions_in_a_mirror(placer):
    data = SelfPlayer(SMALL, None).examples(FleetSource(placer), 0, "test", range(5))
    mirrored = data.mirrored(tables(SMALL).mirrors, np.random.default_rng(0))
    marks = mirrored.inputs[0].reshape(len(data.labels), -1, SMALL.cells) > 0
    assert not np.array_equal(mirrored.labels, data.labels)
    assert np.allclose(mirrored.labels[marks[:, 1]], 0) and np.allclose(mirrored.labels[marks[:, 2]], 1)
    assert np.allclose(mirrored.labels.sum(axis=1), SMALL.ship_cells)


def test_a_stopped_run_resumes_to_the_same_model(tmp_path):
    train(tmp_path / "whole.onnx", **QUICK)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "resumed.onnx", **QUICK, on_epoch=stop)
    with pytest.raises(InputError, match="other settings"):
        train(tmp_path / "resumed.onnx", **QUICK, seed=1)
    seen = []
    card = train(tmp_path / "resumed.onnx", **QUICK, on_epoch=seen.append)
    assert [entry["epoch"] for entry in seen] == [2, 3]
    assert card["history"][3]["validation_loss"] < card["history"][0]["validation_loss"]
    assert (tmp_path / "resumed.onnx").read_bytes() == (tmp_path / "whole.onnx").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed.onnx", "whole.onnx"]


def test_it_learns_where_an_opponent_hides(cli, tmp_path):
    fleets, out = tmp_path / "fleets.txt", tmp_path / "friend.onnx"
    fleets.write_text("A1-A3 D4-D5\n" * 100)
    done = cli(
        "train --size 4x5 --fleet 3,2 --epochs 5 --workers 1 --games 80 --json --fleets", fleets, "--out", out
    )
    assert "Epoch 5 of 5" in done.err
    assert done.json["settings"]["fleets"] == "fleets.txt"
    cnn, density = bench(
        f"cnn:model={out}", "density", rules=SMALL, fleets=fleets, games=10, workers=1
    ).agents
    assert cnn.mean.value <= 6 < density.mean.value


def test_a_habit_starts_from_the_shipped_model_and_says_so_if_nothing_is_better(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(Course, "TUNING_RATE", 10.0)
    done = cli("train --placer pool --epochs 1 --games 2 --workers 1 --out", out := tmp_path / "cnn.onnx")
    trained, shipped = (CnnModel.load(path, Rules.load()) for path in (out, SHIPPED))
    batch = Batch.of([Position.parse("E5 hit")])
    assert "could not improve on its start" in done.out and not trained.card.improved
    assert np.array_equal(trained.chances(batch), shipped.chances(batch))
    assert (
        train(out, placer="pool", fresh=True, epochs=1, games=2, workers=1)["settings"]["start_sha256"]
        is None
    )


def test_a_run_that_began_from_an_earlier_shipped_model_resumes(tmp_path):
    options = {"placer": "edge", "epochs": 2, "games": 2, "workers": 1}
    whole = train(tmp_path / "whole.onnx", start=RELEASED, **options)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "resumed.onnx", start=RELEASED, **options, on_epoch=stop)
    assert train(tmp_path / "resumed.onnx", **options) == whole and whole["version"] == 1


def test_bad_requests_are_refused(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "few.txt").write_text(f"{place(seed=0)}\n")
    assert cli("train --fleets few.txt").refuses("at least 5 fleets")
    assert cli("train --epochs 0").refuses("epochs")
    assert cli("train --fresh --start", SHIPPED).refuses("not both")
    assert cli("train --out .").refuses("cannot write")
    assert cli("train --size 8x8 --start", SHIPPED).refuses("trained for 10x10")
    monkeypatch.setattr(training, "find_spec", lambda name: None)
    assert cli("train").refuses('".[train]"')
