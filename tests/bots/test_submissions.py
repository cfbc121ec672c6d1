"""Grading a folder of bots, some of them broken."""

import csv
import html
import re
import sys

import pytest
from programs import PATIENT, pids, python_bot, wait_until_gone

from sunkcost import InputError, Rules, StoredRun, bench, duel, tournament
from sunkcost.bots import process
from sunkcost.support.submissions import bot_file, submissions_in

RULES = Rules.load(size="4x5", fleet="tug 3,2")
SMALL = {"rules": RULES, "workers": 1, "move_time": PATIENT}
FLAGS = f"--size 4x5 --fleet 'tug 3,2' --workers 1 --move-time {PATIENT}"
SHOOTS = "import os, random, subprocess, sys\nclass Bot:\n    def shoot(self, position, rng):\n        {}\n"
SOUND = SHOOTS.format("print('thinking'); return rng.choice(position.unshot)")
HELPED = SHOOTS.format("return position.unshot[END]") + "from helper import END"


def folder_of(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def sheet(path):
    return {row["agent"]: row for row in csv.DictReader(path.read_text().splitlines())}


def test_a_broken_bot_costs_only_itself(cli, tmp_path):
    escapes = "subprocess.Popen(['sleep', '600'], start_new_session=sys.platform == 'linux').pid"
    files = {
        "=1+1.py": SOUND,
        "Ann Lee_17_assignsubmission_file_/bot.py": HELPED,
        "Ann Lee_17_assignsubmission_file_/helper.py": "END = 0",
        "bob/src/bot.py": HELPED,
        "bob/src/helper.py": "END = -1",
        "syntax.py": "\nclass Bot(:",
        "asks.py": "\n\ninput()",
        "essay/essay.pdf": "",
        "quits.py": SHOOTS.format("raise KeyboardInterrupt"),
        "repeats.py": SHOOTS.format("return 0"),
        "leaves.py": SHOOTS.format(f"print({escapes}, file=open('pids', 'a'), flush=True); os._exit(3)"),
        "crashes.py": SHOOTS.format("os.abort()"),
        **({"eats.py": SHOOTS.format("bytes(2 << 30)")} if sys.platform == "linux" else {}),
    }
    folder = folder_of(tmp_path / "class", files)
    done = cli(f"bench {FLAGS} --games 6 --summary", tmp_path / "sheet.csv", folder)
    rows = sheet(tmp_path / "sheet.csv")
    expected = {
        "syntax": r"did not load: syntax.py: SyntaxError.*line 2",
        "asks": r"EOFError.*\(asks.py, line 3\)",
        "essay": "essay holds no .py file",
        "quits": r"KeyboardInterrupt \(quits.py, line 4\)",
        "repeats": r"shot A1 twice \(repeats.py, line 3\)",
        "leaves": r"exit code 3\) \(leaves.py\)",
        "crashes": r"signal 6\) \(crashes.py, line 4\)",
        **({"eats": r"MemoryError \(eats.py, line 4\)"} if sys.platform == "linux" else {}),
    }
    assert done.code == 1 and len(rows) == len(expected) + 3
    for name, words in expected.items():
        assert re.fullmatch(f"It forfeited 6 of 6 games, .*{words}.*", rows[name]["problem"])
        assert rows.pop(name)["problem"] in done.out
    assert list(rows) == ["'=1+1", "Ann Lee_17_assignsubmission_file_", "bob"]
    named = bench(
        *(f"{folder}/{name}" for name, text in files.items() if text in (SOUND, HELPED)), games=6, **SMALL
    )
    assert [(float(row["mean"]), row["problem"]) for row in rows.values()] == [
        (s.mean.value, "") for s in named.agents
    ]
    assert named.agents[1].mean != named.agents[2].mean
    assert len(pids(folder)) == 3
    wait_until_gone(pids(folder))


@pytest.mark.parametrize(
    ("command", "code", "words", "waits"),
    [
        ("shoot", SHOOTS.format("while True: print('x' * 99)"), "`shoot` within 0.1 s (josé.py, line 4)", 3),
        ("hello", "\n\nwhile True: print('x' * 99)", "did not load within 5 s (josé.py, line 3)", 1),
    ],
)
def test_a_bot_that_always_hangs_is_stopped(tmp_path, monkeypatch, command, code, words, waits):
    wait, waited = process.BotProcess._wait, []

    def hurried(self, deadline):
        """However busy the machine, the time runs out once the bot is in its loop, and only then."""
        if self._command != command:
            return wait(self, deadline + PATIENT)
        while not self.log:
            self._read(1)
        waited.append(command)
        return wait(self, 0)

    monkeypatch.setattr(process.BotProcess, "_wait", hurried)
    monkeypatch.setattr(process, "_LAST_WORDS", PATIENT)
    result = bench(folder_of(tmp_path, {"josé.py": code}), games=50, **{**SMALL, "move_time": 0.1})
    assert result.failed == ["josé"] and words in result.problems["josé"] and len(waited) == waits


def test_a_submission_plays_as_its_class_does(tmp_path):
    code = SHOOTS.format("return position.unshot[self.seen % 2 - 1] if rng.random() < 0.98 else 1 / 0")
    code += "    seen = 0\n    def incoming(self, cell):\n        self.seen += cell\n"
    file = folder_of(tmp_path, {"bot.py": code}) / "bot.py"
    terms = {**SMALL, "rules": Rules.load(RULES, turns="salvo"), "games": 12, "match": 3}
    inside, outside = (duel(f"{kind}{file}", "density", **terms) for kind in ("", "submission:"))
    assert inside.records.tolist() == outside.records.tolist() and 0 < outside.a.forfeits < 12


def test_a_submission_may_be_a_program(tmp_path, root):
    code = (root / "examples/bot.py").read_text()
    folder_of(tmp_path, {"a.py": code, "b/b.py": code.replace("unshot.remove(cell)", "1 / 0")})
    result = bench(tmp_path, python_bot(tmp_path / "a.py"), games=2, **SMALL)
    assert result.agents[0].shots.tolist() == result.agents[2].shots.tolist() and result.failed == ["b"]
    assert "raised ZeroDivisionError: division by zero (b/b.py, line 36)" in result.problems["b"]


def test_a_tournament_goes_on_as_if_the_broken_were_not_there(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shy = SOUND + "    def place(self, rules, rng):\n        return 1 / 0"
    folder_of(tmp_path / "class", {"a.py": SOUND, "b<i>.py": "class (", "shy.py": shy})
    done = cli(f"tournament class density {FLAGS} --games 4 --seed 3 --summary sheet.csv --store run.db")
    without = tournament("a=class/a.py", "density", games=4, seed=3, **SMALL)
    without.write_summary("without.csv")
    rows, page = sheet(tmp_path / "sheet.csv"), (tmp_path / "tournament.html").read_text()
    assert done.code == 1 and list(rows) == ["a", "b<i>", "shy", "density"]
    assert {name: rows[name] for name in ("a", "density")} == sheet(tmp_path / "without.csv")
    assert rows["shy"]["rating"] == "" and "(shy.py, line 6)" in rows["shy"]["problem"]
    assert StoredRun("run.db").result.problems == {name: rows[name]["problem"] for name in ("b<i>", "shy")}

    parts = dict(re.findall(r"<section[^>]*><h3>(.*?)</h3>(.*?)</section>", page, re.DOTALL))
    assert list(map(html.unescape, parts)) == list(rows) and "SyntaxError" in parts["b&lt;i&gt;"]
    worst = without.solos["a"].shots.max()
    command = html.unescape(re.search("<pre>sunkcost (replay .*)</pre>", parts["a"])[1])
    assert f"took {worst} shots" in parts["a"] and f"with shot {worst}." in cli(command).out


def test_a_tournament_with_nobody_left_still_has_its_sheet_and_report(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(folder_of(tmp_path, {"class/a.py": ""}))
    assert cli(f"tournament class {FLAGS} --games 2 --summary sheet.csv").code == 1
    assert "no class" in sheet(tmp_path / "sheet.csv")["a"]["problem"]
    assert "no class" in (tmp_path / "tournament.html").read_text()


def test_no_output_replaces_a_submission(cli, tmp_path):
    folder_of(tmp_path, {"a.py": SOUND})
    assert cli("bench --summary", tmp_path / "a.py", tmp_path).refuses("is an input")


def test_what_counts_as_a_submission(tmp_path):
    heir = "from base import Bot\nclass Mine(Bot): pass"
    files = {
        "a.py": HELPED,
        "helper.py": "",
        "b.py": "import a",
        "notes.txt": "",
        "._a.py": "",
        "__MACOSX/a.py": "",
    }
    files |= {"c/base.py": SOUND, "c/mine.py": heir, "c/test_mine.py": SOUND, "c/main.py": "import mine"}
    folder_of(tmp_path, {**files, "c/.venv/x.py": SOUND, "d/one.py": SOUND, "d/two.py": SOUND})
    assert [path.name for path in submissions_in(tmp_path)] == ["a.py", "b.py", "c", "d"]
    assert bot_file(tmp_path / "c").name == "mine.py"
    with pytest.raises(InputError, match=r"both .*one\.py and .*two\.py"):
        bot_file(tmp_path / "d")
