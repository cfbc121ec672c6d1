"""Outputs: what they may not replace, where they may go, and what a failure costs."""

import json
import os
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest
from programs import SUNKCOST, python_bot

from sunkcost import InputError, Race, bench
from sunkcost.support.files import check_writable, read_text, write_text

SMALL = "--size 5x5 --fleet 3,2 --workers 1 --games 2"
BENCH = f"bench random {SMALL}"
BOT = "class Bot:\n  def shoot(self, p, rng): return p.unshot[0]\n"
PROGRAM = (Path(__file__).parents[1] / "mock_bot.py").read_text()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        (f"{BENCH} --fleets f.txt --out f.txt", "f.txt", "A1-A3 C1-C2"),
        (f"{BENCH} --fleets f.txt --out link", "f.txt", "A1-A3 C1-C2"),
        (f"tournament random parity {SMALL} --fleets link --report f.txt", "f.txt", "A1-A3 C1-C2"),
        (f"{BENCH} --rules r.toml --out r.toml", "r.toml", 'touch = "none"'),
        (f"duel bot.py:Bot random {SMALL} --out bot.py", "bot.py", BOT),
        (f'bench "{python_bot("bot.py", ".")}" {SMALL} --out bot.py', "bot.py", PROGRAM),
        (f"{BENCH} --placer edge+bot.py:Bot+centre --out=bot.py", "bot.py", BOT),
        ("bench 'lattice:weights=my w.json' --out 'my w.json'", "my w.json", "{}"),
        (f"tournament random {SMALL} --fleets tournament.html", "tournament.html", "A1-A3 C1-C2"),
        ("advise --file p.svg --plot p.svg", "p.svg", "E5 hit"),
    ],
    ids=[
        "fleets",
        "output by link",
        "input by link",
        "rules",
        "class",
        "program",
        "mix",
        "weights",
        "default",
        "position",
    ],
)
def test_no_output_replaces_an_input(cli, command, name, text):
    Path(name).write_text(text)
    Path("link").symlink_to(name)
    assert cli(command).refuses(name, "an input")
    assert Path(name).read_text() == text


@pytest.mark.parametrize(
    ("stored", "kind"),
    [
        ("tournament.db", "stored run"),
        ("game.json", "saved game"),
        ("profiles/*.json", "profile"),
        ("lab/ledger.txt", "ledger"),
    ],
)
def test_no_output_replaces_a_users_games(cli, root, stored, kind):
    shutil.copy(original := next((root / "tests/released/files").glob(stored)), "kept")
    assert cli(BENCH, "--out", "kept").refuses(kind)
    with pytest.raises(InputError, match=kind):
        bench("random", games=1, workers=1).write_csv("kept")
    assert Path("kept").read_bytes() == original.read_bytes()


def test_a_saved_game_of_two_boards_is_not_taken_for_a_profile(root):
    saved = Race.of("E5 miss", "A1-A5 C1-C4 E1-E3 G1-G3 I1-I2", "C3").text()
    write_text("kept", saved)
    with pytest.raises(InputError, match="is a saved game of two boards"):
        check_writable("kept")
    shutil.copy(next(root.glob("tests/released/files/profiles/*.json")), "kept")
    with pytest.raises(InputError, match="is a profile"):
        write_text("kept", saved)


def test_a_profile_is_known_after_another_program_sorted_its_keys(root):
    profile = json.loads(next(root.glob("tests/released/files/profiles/*.json")).read_text())
    Path("kept").write_text(json.dumps(profile, sort_keys=True, indent=2))
    with pytest.raises(InputError, match="is a profile"):
        check_writable("kept")


@pytest.mark.parametrize(
    ("name", "text"), [("any", '{"format": "sunkcost one board"}'), ("games/advise-1.txt", "E5 hit")]
)
def test_no_output_replaces_a_one_board_game(cli, name, text):
    write_text(name, text)
    assert cli(BENCH, "--out", name).refuses("would be lost")
    with pytest.raises(InputError, match="would be lost"):
        bench("random", games=1).write_csv(name)
    assert Path(name).read_text() == text
    write_text(name, '{"format": "sunkcost one board", "position": "E5 hit"}')


@pytest.mark.parametrize("refusals", [3, 1000])
def test_a_file_that_another_program_has_open_costs_nothing(monkeypatch, refusals):
    """Windows refuses to replace such a file."""
    replace, tries = Path.replace, count()

    def as_on_windows(scratch, target):
        if next(tries) < refusals:
            raise PermissionError(13, "Access is denied")
        return replace(scratch, target)

    Path("a.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr("time.sleep", lambda _: None)
    if refusals == 3:
        write_text("a.csv", "new")
        assert [path.read_text() for path in Path().iterdir()] == ["new"]
    else:
        with pytest.raises(InputError, match="may have open") as refused:
            write_text("a.csv", "new")
        assert [Path(name).read_text() for name in ("a.csv", str(refused.value).split()[-1])] == [
            "old",
            "new",
        ]


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("E5 hit, E6 miss", "utf-8-sig utf-16 utf-16-le utf-16-be utf-32"),
        ("Б2 hit, В3 miss", "utf-8 utf-16-le cp1251"),
        ("A1 touché, B2 à l'eau", "utf-8 utf-16-be cp1252"),
        ('size = "10×10"', "cp1252"),
    ],
)
def test_short_texts_are_read_in_every_promised_encoding(text, encodings):
    for encoding in encodings.split():
        Path("a").write_bytes(text.encode(encoding))
        assert read_text("a") == text


def test_a_link_is_followed_and_permissions_are_kept():
    Path("link").symlink_to("far/file")
    write_text("link", "one")
    Path("far/file").chmod(0o600)
    write_text("link", "two")
    assert Path("link").is_symlink() and Path("far/file").read_text() == "two"
    assert Path("far/file").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_in_place(cli):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        assert cli(BENCH, "--out", "pipe").code == 0
        assert Path("pipe").is_fifo() and reader.read().startswith("agent,game")
    assert cli(BENCH, "--store", "pipe").refuses("not a plain file")


def test_the_commands_own_output_is_added_to():
    with Path("log").open("w") as log:
        subprocess.run([*SUNKCOST, *BENCH.split(), "--json", "--out", "log"], stdout=log, check=True)
    result, header, *rows = Path("log").read_text().splitlines()
    assert json.loads(result)["games"] == len(rows) == 2 and header.startswith("agent,game")


def test_the_longest_name_is_written(cli):
    assert cli(BENCH, "--out", name := "x" * 251 + ".csv").code == 0
    assert [path.name for path in Path().iterdir()] == [name]


@pytest.mark.parametrize("name", ["x" * 256, f"new/{'x' * 256}/a", "loop", "file/a", "."])
def test_a_name_that_cannot_be_written_is_refused_beforehand(name):
    Path("loop").symlink_to("loop")
    Path("file").touch()
    with pytest.raises(InputError, match="cannot write"):
        check_writable(name)


def test_a_failed_export_costs_neither_the_result_nor_the_other_files(cli):
    Path("bot.py").write_text(f"open('blocked', 'w').close()\n{BOT}")
    done = cli(f"bench bot.py:Bot {SMALL} --json --out blocked/a.csv --plot a.svg")
    assert done.code == 2 and "cannot write blocked/a.csv" in done.err
    assert json.loads(done.out)["games"] == 2 and Path("a.svg").exists()


@pytest.mark.parametrize("flags", ["", "--json"])
def test_a_full_disk_on_stdout_gets_one_message(flags):
    limited = ["sh", "-c", f'ulimit -f 0; exec "$@" profile list {flags} > out', "sh", *SUNKCOST]
    done = subprocess.run(limited, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, "Error: cannot write the output: File too large\n")
