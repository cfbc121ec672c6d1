"""The guides' walk-throughs, run as they stand. Blocks marked `sh` are only shown."""

import re

import pytest


@pytest.mark.parametrize(
    ("guide", "ending", "written"),
    [
        ("player", "Best shot", []),
        ("bot-author", "Verdict: promoted", ["tournament.html", "mylab/ledger.txt"]),
        ("researcher", "The strategy ladder", ["evidence.pdf", "maps.png", "reports/ladder/report.html"]),
        ("teacher", "cat: It forfeited", ["grades.csv", "ratings.csv", "tournament.html"]),
    ],
)
def test_a_guide_runs_as_it_stands(cli, root, tmp_path, monkeypatch, guide, ending, written):
    """Writes each `# name.py` block, runs each `$` line, and looks for the lines shown after it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # Starting workers would cost more than the games.
    monkeypatch.setattr("sunkcost.bots.program.SUBMITTED_MOVE_TIME", 600)
    text = (root / f"docs/guides/{guide}.md").read_text()
    for kind, block in re.findall(r"```(python|console)\n(.*?)```", text, re.DOTALL):
        if kind == "python":
            file = tmp_path / block.split()[1]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block)
            continue
        for line in block.splitlines():
            if line.startswith("$ sunkcost "):
                done = cli(line.removeprefix("$ sunkcost "))
                assert done.code == (guide == "teacher"), done.err  # One of its class is broken.
            else:
                assert all(" ".join(part.split()) in " ".join(done.out.split()) for part in line.split("..."))
    assert ending in done.out and all((tmp_path / name).exists() for name in written)
