"""What players call the cells of their board. Programs and stored files always say `A1`."""

from string import ascii_uppercase
from typing import NamedTuple

CYRILLIC = "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЭ"
"""The letters of a Russian board, which skip Ё and Й."""
ALPHABETS = (ascii_uppercase, CYRILLIC)


class Labels(NamedTuple):
    letters: str = ascii_uppercase
    """In capitals, at least as many as the board has."""
    first: int = 1
    """The number that the board starts from."""

    @staticmethod
    def of(letters: str, first: int) -> "Labels":
        """The start of an alphabet stands for all of it, so that `A-J` is no different from no labels."""
        return Labels(next((each for each in ALPHABETS if each.startswith(letters)), letters), first)

    def name(self, letter: int, number: int) -> str:
        """Of the cell in these places, counted from 0."""
        return f"{self.letters[letter]}{self.first + number}"

    def text(self, size: tuple[int, int]) -> str:
        """As `--labels` takes them."""
        return f"{self.letters[: size[0]]} {self.first}-{self.first + size[1] - 1}"


STANDARD = Labels()
