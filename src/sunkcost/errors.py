"""The errors that a user's input can cause. Their messages are meant to be shown as they are."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple


class InputError(ValueError):
    """Input that is malformed, past a limit, or not allowed by the rules.

    A program tells one fault from another by its `code` and `fields`, and never by its words. The `tip`
    goes on from the `cause` with advice that names a flag or a command, so a web page leaves it out.
    """

    def __init__(self, cause: str, code: str = "bad-input", *, tip: str = "", **fields: object) -> None:
        super().__init__(cause + tip)
        self.cause, self.code, self.tip, self.fields = cause, code, tip, fields

    def about(self, what: str) -> "InputError":
        """The same error, opening with where it was found."""
        return InputError(f"{what}: {self.cause}", self.code, tip=self.tip, **self.fields)


class Suspect(NamedTuple):
    """An entry whose change alone would mend an impossible position."""

    entry: int
    change: str
    """The shot to put in its place, such as `B3 hit`."""
    chance: float


class ImpossiblePosition(InputError):
    """A well-formed position that no fleet agrees with. `entry` indexes the first shot that shows it."""

    def __init__(
        self, cause: str, entry: int = 0, suspects: Sequence[Suspect] = (), *, tip: str = ""
    ) -> None:
        super().__init__(cause, "impossible", tip=tip, entry=entry, suspects=[s._asdict() for s in suspects])
        self.entry, self.suspects = entry, list(suspects)


def quoted(text: object) -> str:
    """A user's text as it can safely stand in a message: short, with control characters escaped."""
    text = str(text)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def printable(text: str) -> str:
    """With nothing in it that a terminal would act on, or that a file could not hold."""
    return "".join(sign if sign.isprintable() else "?" for sign in text.expandtabs(4))


def unknown(what: str, word: object, choices: Iterable[str]) -> InputError:
    """The error for a word that is none of `choices`."""
    choices = list(choices)
    close = get_close_matches(str(word)[:60].lower(), choices, n=1)
    hint = f"did you mean {close[0]!r}? Choose from" if close else "choose from"
    return InputError(f"unknown {what} {quoted(word)}: {hint} {', '.join(choices)}", "unknown", what=what)


def within(name: str, value: float, least: float, most: float) -> None:
    """Refuse a number outside its limits."""
    if not least <= value <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {value:,}")
