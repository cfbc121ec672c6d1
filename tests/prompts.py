"""Typing at the terminal's prompt, and reading the commands that it offers."""

import re
import shlex


def typing(monkeypatch, *lines):
    """Types the lines and then quits. Returns the prompts, as they are shown."""
    prompts, lines = [], iter([*lines, "q"])
    monkeypatch.setattr("builtins.input", lambda prompt: (prompts.append(prompt), next(lines))[1])
    return prompts


def offered(text, label):
    return re.search(rf"{label}: sunkcost (.*)", text)[1]


def saved(text):
    """The file of a game that was stopped."""
    return next(word for word in shlex.split(offered(text, "Resume with")) if word.endswith(".json"))
