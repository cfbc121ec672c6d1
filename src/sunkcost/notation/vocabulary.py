"""The words that people use for results, lengths and the columns of a table, in lower case."""


def _meaning(**spellings: str) -> dict[str, str]:
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


RESULTS = _meaning(
    miss="miss missed m o water splash мимо промах промахнулся пусто м о wasser daneben",
    hit="hit h x ранил ранила ранен попал попала попадание р х treffer getroffen",
    sunk="sunk sank sink sinks sunken s destroyed kill killed убил убила убит потопил потоплен у versenkt",
)
RESULTS |= _meaning(  # French, Spanish, Italian, Dutch and Polish, also as typed without accents.
    miss="eau raté rate manqué manque plouf agua fallo fallado acqua mancato mis gemist plons pudło pudlo",
    hit="touché touche tocado impacto colpito colpita raak geraakt trafiony trafienie",
    sunk="coulé coule hundido affondato affondata gezonken zatopiony zatopienie",
)
JOINERS = r"\b(?:[^\W\d]{1,4} )?l[' ] ?(?=eau\b)|\b(?:et|y|e|en) (?=coul|hund|affond|gezonk)"
"""What belongs to the next word, as in `à l'eau` and `colpito e affondato`. Alone, `e` starts a cell."""

LENGTH_STEMS = {"однопалуб": 1, "двухпалуб": 2, "трехпалуб": 3, "трёхпалуб": 3, "четырехпалуб": 4}
LENGTH_STEMS |= {"четырёхпалуб": 4, "zweier": 2, "dreier": 3, "vierer": 4, "fünfer": 5}

_FILLERS = """a an the my your their his her i you we they it is was at on of and then ship aircraft
length size long cell cells decker move shot
и корабль палубный палубник und le la el il de het"""
TURN_WORDS = ("turn", "round", "volley", "salvo", "ход", "залп", "runde", "tour", "turno", "beurt", "tura")
FILLERS = frozenset([*_FILLERS.split(), *TURN_WORDS])
"""Words that say nothing."""

COLUMNS = {
    "note": """note notes comment comments remark remarks message description reason mode strategy time
    timestamp date elapsed seconds duration probability chance score total count left remaining hits misses
    время примечание комментарий zeit notiz""",
    "unknown": "ships",
    "turn": " ".join(TURN_WORDS),
    "axis": "row column col letter x y строка столбец буква",
    "result": """result outcome answer response status
    результат ответ итог ergebnis résultat resultat resultado risultato resultaat wynik""",
    "side": "player shooter side team who by game match board игрок игра партия spieler spiel",
    "number": "no nr n number step order номер zug",
    "detail": """ship shipname boat name detail details length size
    корабль schiff navire bateau barco nave schip statek""",
    "cell": """cell square coordinate coordinates coord coords target position pos location shot move guess
    клетка поле feld case casilla casella vak pole""",
}
"""The words in a column's name that give its role. Of two roles the earlier holds, as in `shot number`."""
