from hashlib import sha256

import numpy as np
import pytest
import torch

from sunkcost import InputError, Position, Rules, bench, place, posterior, train, train_forecast
from sunkcost.heatmaps.model import SHIPPED, CnnModel, scope
from sunkcost.heatmaps.planes import with_odds
from sunkcost.inference.batch import Batch
from sunkcost.lab import training
from sunkcost.lab.training import cnn
from sunkcost.lab.training.cnn_data import examples
from sunkcost.lab.training.cnn_fit import CnnTrainer
from sunkcost.lab.training.cnn_network import Network, with_card
from sunkcost.opponents.placers.registry import FleetSource

SMALL = Rules.load(size="4x5", fleet="3,2")
QUICK = {"rules": SMALL, "placer": "edge+centre", "epochs": 3, "games": 40, "workers": 1}
BATCH = Batch.of([Position.parse(text, SMALL) for text in ("", "B2 hit", "A1 hit, A2 sunk 2, C3 miss")])


def stop(entry):
    if entry["epoch"] == 1:
        raise KeyboardInterrupt


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def test_the_onnx_graph_is_the_torch_network_whatever_the_batch():
    torch.manual_seed(0)
    one, copy = Network(SMALL), Network(SMALL)
    for weights in one.parameters():
        torch.nn.init.normal_(weights, std=0.1)
    model = CnnModel(one.export())
    copy.load(model.graph)
    expected = copy(*map(torch.tensor, with_odds(BATCH)), copy.cover).detach().numpy()
    chances, many = model.chances(BATCH), np.arange(71) % 3
    assert chances[BATCH.unshot] == pytest.approx(expected[BATCH.unshot], abs=1e-5)
    assert np.array_equal(model.chances(BATCH.take(many)), chances[many])
    with pytest.raises(InputError, match="other layers"):
        copy.load(SHIPPED.read_bytes())


@pytest.mark.parametrize("fleet", ["3", "hook XX/X."])
def test_a_new_network_gives_the_uniform_odds(fleet):
    position = Position.parse("B2 hit, C3 miss", Rules.load(size="4x5", fleet=fleet, blocked="A1"))
    chances = CnnModel(Network(position.rules).export()).chances(Batch.of([position]))[0]
    assert chances[position.unshot] == pytest.approx(
        posterior(position).grid.ravel()[position.unshot], abs=1e-4
    )


def test_an_explorer_notes_a_share_of_the_moves_with_the_hidden_fleet_as_label():
    whole, some = (examples(SMALL, FleetSource("edge"), n, 0, "test", range(100)) for n in (1, 4))
    assert len(some.labels) == pytest.approx(len(whole.labels) / 4, rel=0.1)
    marks = some.planes.reshape(len(some.labels), -1, SMALL.cells) > 0
    assert not some.labels[marks[:, 1]].any() and some.labels[marks[:, 2] | marks[:, 3]].all()


def test_the_label_of_uniform_fleets_is_the_posterior():
    data = examples(SMALL, FleetSource("uniform"), 1, 0, "test", range(40))
    assert data.labels[:40].mean(axis=0) == pytest.approx(posterior(Position(SMALL)).grid.ravel(), abs=0.03)
    assert np.allclose(data.labels.sum(axis=1), SMALL.ship_cells)


def test_a_model_of_version_1_hands_its_answers_on_to_todays_network(root):
    old = CnnModel.load(root / "tests/released/files/small.onnx", SMALL)
    trainer = CnnTrainer(SMALL, FleetSource("edge"), 2, 0, 1)

    def distance():
        """On the empty board. Later this barely trained model gives chances to cells that have none."""
        return abs(CnnModel(trainer.network.export()).chances(BATCH) - old.chances(BATCH))[0].mean()

    before = distance()
    trainer.start_from(old, cnn.NEW_RATE)
    assert distance() < before / 2


def test_a_stopped_forecast_resumes_to_the_same_model(tmp_path):
    def stop_after_an_epoch(done, total):
        if done == 2:
            raise KeyboardInterrupt

    options, steps = {"games": 250, "epochs": 3, "workers": 1}, []
    train_forecast(SMALL, out=tmp_path / "whole", **options)
    with pytest.raises(KeyboardInterrupt):
        train_forecast(SMALL, out=tmp_path / "resumed", **options, progress=stop_after_an_epoch)
    train_forecast(SMALL, out=tmp_path / "resumed", **options, progress=lambda done, _: steps.append(done))
    (whole,), (resumed,) = ((tmp_path / name).iterdir() for name in ("whole", "resumed"))
    assert steps == [1, 3, 4] and resumed.read_text() == whole.read_text()


def test_a_stopped_run_resumes_to_the_same_model(tmp_path):
    train(tmp_path / "whole.onnx", **QUICK)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "resumed.onnx", **QUICK, on_epoch=stop)
    with pytest.raises(InputError, match="other settings"):
        train(tmp_path / "resumed.onnx", **QUICK, seed=1)
    whole = (stopped := tmp_path / "resumed.onnx.partial").read_text()
    stopped.write_text(whole.replace("AAAA", "BBBB", 1))
    with pytest.raises(InputError, match="partial is damaged"):
        train(tmp_path / "resumed.onnx", **QUICK)
    stopped.write_text(whole)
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
    monkeypatch.setattr(cnn, "TRAINED_RATE", 10.0)
    done = cli("train --placer pool --epochs 1 --games 2 --workers 1 --out", out := tmp_path / "cnn.onnx")
    trained, shipped = (CnnModel.load(path, Rules.load()) for path in (out, SHIPPED))
    batch = Batch.of([Position.parse("E5 hit")])
    assert "could not improve on its start" in done.out and not trained.card.improved
    assert np.array_equal(trained.chances(batch), shipped.chances(batch))
    assert (
        train(out, placer="pool", fresh=True, epochs=1, games=2, workers=1)["settings"]["start_sha256"]
        is None
    )


def test_a_run_that_began_from_another_shipped_model_resumes(tmp_path):
    options, other = {"placer": "edge", "epochs": 2, "games": 2, "workers": 1}, tmp_path / "other.onnx"
    other.write_bytes(with_card(SHIPPED.read_bytes(), {"version": 2, "scope": scope(Rules.load())}))
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "cnn.onnx", start=other, **options, on_epoch=stop)
    with pytest.raises(InputError, match="start_sha256"):
        train(tmp_path / "cnn.onnx", start=SHIPPED, **options)
    card = train(tmp_path / "cnn.onnx", **options)
    assert card["settings"]["start_sha256"] == sha256(other.read_bytes()).hexdigest()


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
