"""What players call the cells of their board. Programs and stored files always say `A1`."""

from string import ascii_uppercase
from typing import NamedTuple


class Labels(NamedTuple):
    letters: str = ascii_uppercase
    """In capitals, at least as many as the board has."""
    first: int = 1
    """The number that the board starts from."""

    def name(self, letter: int, number: int) -> str:
        """Of the cell in these places, counted from 0."""
        return f"{self.letters[letter]}{self.first + number}"


STANDARD = Labels()
