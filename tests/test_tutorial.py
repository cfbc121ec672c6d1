import re


def test_the_tutorial_runs_as_it_stands(cli, root, tmp_path, monkeypatch):
    """Writes each `# name.py` block, runs each `$` line, and looks for the lines shown after it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # Starting workers would cost more than the games.
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", (root / "docs/tutorial.md").read_text(), re.DOTALL):
        if kind == "python":
            (tmp_path / block.split()[1]).write_text(block)
            continue
        for line in block.splitlines():
            if line.startswith("$ sunkcost "):
                done = cli(line.removeprefix("$ sunkcost "))
                assert done.code == 0, done.err
            else:
                assert all(" ".join(part.split()) in " ".join(done.out.split()) for part in line.split("..."))
    assert "Verdict: promoted" in done.out and (tmp_path / "tournament.html").exists()
