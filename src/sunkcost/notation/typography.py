"""Typed text without the differences that mean nothing."""

import re
from unicodedata import normalize

_PLAIN: dict[int, int | str | None] = {
    **dict.fromkeys(map(ord, "‐‑‒–—―−"), "-"),
    **dict.fromkeys(map(ord, "“”„«»"), '"'),
    **dict.fromkeys(map(ord, "‘’´"), "'"),
    **dict.fromkeys(map(ord, "│┃║"), "|"),
    **{0x1F1E6 + n: ord("A") + n for n in range(26)},  # Letters and numbers as emoji.
    **{ord("🅰"): "A", ord("🅱"): "B", ord("🔟"): "10"},
    **dict.fromkeys([0x20E3, 0xFE0E, 0xFE0F]),
    **dict.fromkeys([0x1A, 0xAD, 0x2060, 0xFEFF, *range(0x200B, 0x2010), *range(0x202A, 0x202F)]),
}


def plain(text: str) -> str:
    """Without typography, colour codes, code fences or Excel's `sep=;`, and with one kind of line end."""
    text = re.sub(r"\A\W?sep=.|\x1b\[[0-9;]{0,40}m|```(toml|csv|text|txt|jsonl?|markdown|md)?", "", text)
    # Joining accents to their letters sorts them, which for a long run would take minutes.
    text = normalize("NFKC", re.sub(r"[\u0300-\u036f]{9,}", "", text.translate(_PLAIN)))
    return "\n".join(text.splitlines())


def fold(name: str) -> str:
    """A name without its case, spaces or hyphens, for comparing."""
    return "".join(filter(str.isalnum, normalize("NFC", name[:100]).casefold()))
