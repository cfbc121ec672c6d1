"""A bot that shoots the cells in order: `mock_bot.py FOLDER [FAULT [always]]`.

Its first process commits FAULT in its second game, or with `always` every process does in every game.
Each process leaves its id, and what it is told, in FOLDER.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

folder, fault, always = [*sys.argv[1:], "", ""][:3]
first = not Path(folder, "pids").exists()


def note(file, text):
    with Path(folder, file).open("a") as log:
        print(text, file=log)


def misbehave():
    print("about to misbehave", file=sys.stderr, flush=True)
    if fault == "crash":
        sys.exit(3)
    if fault == "hang":
        note("pids", subprocess.Popen(["sleep", "600"]).pid)
        note("hanging", "")
        time.sleep(600)
    while fault in ("flood", "long-line"):
        os.write(1, b"ok J10\n" * 1000 if fault == "flood" else b"x" * 1000)
    if fault == "noisy":
        os.write(2, b"noise\n" * 200_000)
    return {"repeat": "ok A1", "off-board": "ok K11", "two": "ok J9 J10", "refuse": "error tired"}.get(
        fault, "thinking \x1b[31m" if fault == "chatter" else None
    )


note("pids", os.getpid())
games = 0
for line in sys.stdin:
    note("told", line.strip())
    command, _, rest = line.strip().partition(" ")
    answer, due = "ok", always or (first and games == 2)
    if command == "hello":
        answer = "ok mock"
    elif command == "rules":
        rules = json.loads(rest)
        answer = "ok" if rules["touch"] == "any" else "error ships must be free to touch"
    elif command == "newgame":
        games, (letters, numbers) = games + 1, rules["size"]
        cells = [f"{chr(65 + a)}{b + 1}" for a in range(letters) for b in range(numbers)]
    elif command == "place":
        rows = "AAAAA" if due and fault == "overlap" else "ABCDE"
        answer = "ok " + " ".join(f"{a}1-{a}{n}" for a, (_, n) in zip(rows, rules["fleet"], strict=False))
    elif command == "shoot":
        wrong = misbehave() if due and cells[0] == "A4" else None
        answer, cells = wrong or "ok " + " ".join(cells[: int(rest)]), cells[int(rest) :]
    elif command == "gameover" and due and fault == "sore":
        sys.exit(4)
    print(answer, flush=True)
    if command == "quit" and fault != "stay":
        break
