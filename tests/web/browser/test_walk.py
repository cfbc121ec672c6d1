"""Seeded random use of Advisor and Play. Whatever is tapped or dropped, the page shows the stored game."""

import random
import time

import pytest
from pages import PATIENCE, saved_game, start, stored, until, visit

from sunkcost import ImpossiblePosition, Position, Race, Rules, posterior

BOARD = {"size": "4x5", "fleet": "tug 3,raft 2,dory 2"}
MINE = "A1-A3 C1-C2 D4-D5"

# Counts the requests under way. `drop` has the fate of the next few: false loses one, and true its answer.
NETWORK = """(() => {
    const send = fetch;
    Object.assign(window, { flying: 0, drop: [] });
    window.fetch = async (...request) => {
        const lateLoss = drop.shift();
        flying++;
        try {
            if (lateLoss === false) throw new TypeError();
            const response = await send(...request);
            const answer = new Response(await response.text(), response);
            if (lateLoss) throw new TypeError();
            return answer;
        } finally {
            setTimeout(() => flying--);
        }
    };
})()"""
TAP = """([selector, text, pick]) => {
    const found = [...document.querySelectorAll(selector)]
        .filter((each) => each.checkVisibility() && each.textContent.startsWith(text));
    found[Math.floor(pick * found.length)]?.click();
}"""
SHOWN = """() => {
    const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
    const marks = (board) => Object.fromEntries([...board.querySelectorAll("[data-result]")]
        .map(({ dataset }) => [dataset.cell, dataset.result !== "miss"]));
    const list = (whose) => all(`.entries.${whose} small`, (n) => n.nextSibling.textContent).reverse();
    return {
        boards: all(".board", marks),
        lists: [list("ours"), list("theirs")],
        turn: document.querySelector(".race h2, .status h1")?.textContent.split(/:| in /)[0],
        odds: Object.fromEntries(all("[data-heat].cell", (cell) => [cell.dataset.cell, cell.textContent])),
        fault: all("[data-ring=fault]", (cell) => cell.dataset.cell),
    };
}"""


@pytest.fixture(scope="module", autouse=True)
def _unreliable_network(devices):
    devices("desktop").add_init_script(NETWORK)


def walk(page, rng, moves, steps):
    """A move is a selector, the start of a label, and a weight. Some come before the page is ready."""
    for _ in range(steps):
        choice = rng.random()
        if choice < 0.05:
            page.reload()
            until(page, "() => document.querySelector('.board')")
        elif choice < 0.15:
            page.evaluate("(losses) => (drop = losses)", [None] * rng.randrange(3) + [rng.random() < 0.5])
        else:
            *move, _ = rng.choices(moves, [move[-1] for move in moves])[0]
            page.evaluate(TAP, [*move, rng.random()])
        if rng.random() < 0.8:
            until(page, "() => !flying && !document.querySelector('.pair [aria-busy=true]')")
    page.evaluate("() => (drop = [])")


def comes_to_show(page, expected):
    deadline = time.monotonic() + PATIENCE / 1000
    while True:
        until(page, "() => !flying")
        shown, wanted = page.evaluate(SHOWN), expected()
        if {key: shown[key] for key in wanted} == wanted or time.monotonic() > deadline:
            assert {key: shown[key] for key in wanted} == wanted
            return
        page.evaluate(TAP, ["button", "Try again", 0])


def facts(*positions):
    name = positions[0].rules.cell_name
    return {
        "boards": [{name(shot.cell): shot.result != "miss" for shot in each.shots} for each in positions],
        "lists": [[shot.text(each.rules) for shot in each.shots] for each in positions],
    }


def figure(chance):
    return "<1" if chance < 0.005 else "100" if chance > 1 - 1e-9 else str(min(int(100 * chance + 0.5), 99))


@pytest.mark.parametrize(("seed", "turns"), [(0, "single"), (1, "salvo"), (2, "again")])
def test_the_advisor_shows_what_its_address_holds(page, seed, turns):
    rules, rng, seen = Rules.load(**BOARD, turns=turns), random.Random(seed), set()

    def expected():
        seen.add(str(said := stored(page)))
        position = Position.parse(said.get("position", ""), rules)
        race = Race.of(position, MINE, said.get("incoming", ""), first=said.get("first", "you"))
        turn = {"you": "Your turn", "them": "Their turn", None: "Game over"}[race.turn]
        try:
            chances, fault = posterior(position).probability, []
        except ImpossiblePosition as error:
            chances, fault = {}, [rules.cell_name(position.shots[error.entry].cell)]
        unshot = map(rules.cell_name, position.unshot)
        odds = {cell: figure(chances[cell]) for cell in unshot if chances.get(cell)}
        return {**facts(position, race.incoming), "turn": turn, "odds": odds, "fault": fault}

    moves = [
        *(
            (".call button", label, weight)
            for label, weight in (("Miss", 5), ("Hit", 4), ("Sunk", 2), ("Remove", 1))
        ),
        *((".tools button", label, weight) for label, weight in (("Undo", 2), ("Redo", 1))),
        ('.board[aria-label^="Opponent"] .cell', "", 3),
        ('.board[aria-label^="Your"] .cell', "", 4),
        (".choices button", "", 3),
        (".suspects button", "", 2),
        (".entries button", "", 1),
    ]
    visit(page, "advisor", **BOARD, turns=turns, mine=MINE, prior="uniform")
    for _ in range(4):
        walk(page, rng, moves, 10)
        comes_to_show(page, expected)
    assert len(seen) > 2


@pytest.mark.parametrize(("seed", "turns"), [(0, "salvo"), (1, "again")])
def test_play_shows_what_the_server_holds(page, games, seed, turns):
    def expected():
        game = saved_game(page, games).game
        ending = {0: "You win", 1: "The engine wins"}.get(game.winner)
        turn = (
            ending
            or ("The engine is aiming…", "Your volley" if turns == "salvo" else "Your turn")[not game.mover]
        )
        return {**facts(game.position(0), game.position(1)), "turn": turn}

    labels = (("Fire", 4), ("Hint", 1), ("Engine's view", 1), ("Try again", 3))
    moves = [('.board[aria-label="Enemy waters"] .cell', "", 10), *(("button", *each) for each in labels)]
    rng = random.Random(seed)
    visit(page, "play", size="6x6", fleet="3,2", turns=turns)
    start(page, games, "random")
    for _ in range(3):
        walk(page, rng, moves, 10)
        comes_to_show(page, expected)
    assert saved_game(page, games).game.volleys
