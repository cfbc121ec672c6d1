"""The command's edges, with Windows' ways mocked."""

import gc
import io
import os
import sys
from types import SimpleNamespace

import oslex
import pytest
import typer.core

from sunkcost import bench
from sunkcost.bots.process import split_command
from sunkcost.cli.main import main


@pytest.mark.parametrize(("chosen", "shown"), [(False, "Б2 б2"), (True, r"\u04112 \u04312")])
def test_redirected_output_takes_signs_outside_the_code_page(monkeypatch, tmp_path, chosen, shown):
    (fleets := tmp_path / "Б2 б2").write_text("A1-A2")
    monkeypatch.setattr(os, "environ", {**os.environ, "PYTHONIOENCODING": "cp1252"})
    if not chosen:
        del os.environ["PYTHONIOENCODING"]
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    command = "sunkcost bench random --size 3x3 --fleet 2 --games 1 --fleets"
    monkeypatch.setattr(sys, "argv", [*command.split(), str(fleets)])
    with pytest.raises(SystemExit) as stop:
        main()
    assert not stop.value.code and shown in written.getvalue().decode()


def test_arguments_are_not_taken_for_paths_on_windows(cli, monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):  # Or the user's own home would be entered as a folder of bots.
        monkeypatch.setenv(name, str(tmp_path / "absent"))
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    assert cli("bench ~").refuses("unknown agent '~'") and cli("bench *").refuses("unknown agent '*'")


def test_commands_are_quoted_and_split_for_the_users_shell(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(oslex, "join", oslex.join_ms)
    monkeypatch.setattr(oslex, "split", oslex.split_ms)
    assert split_command(r'node "C:\my bots\a.js" C:\b') == ["node", r"C:\my bots\a.js", r"C:\b"]
    with pytest.raises(ZeroDivisionError):
        bench("random", games=400, store=tmp_path / "my run", workers=1, progress=lambda *_: 1 / 0)
    assert f'sunkcost runs resume "{tmp_path}/my run"' in cli("runs show", tmp_path / "my run").out


def test_the_collector_is_left_alone(cli):
    gc.set_threshold(700)
    assert cli("runs --help").code == 0 and gc.get_threshold()[0] == 700
