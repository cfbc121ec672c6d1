import re

import pytest
from pages import (
    PHONE,
    SMALL,
    activate,
    button,
    can_be_read,
    cell,
    cells_of,
    confirm,
    entered,
    failing,
    follow,
    heading,
    held,
    menu,
    press,
    proposed,
    say,
    stored,
    tap,
    until,
    visit,
    water_of,
)
from playwright.sync_api import expect

from sunkcost import Fleet, Referee, Rules, place
from sunkcost.game import Game
from sunkcost.opponents.profiles import Profile
from sunkcost.session import race

MINE = "Your board"
TWO_BOARDS = {**SMALL, "mine": "A1-A3 C1-C2"}


@pytest.fixture(autouse=True)
def _rough_forecasts(monkeypatch):
    monkeypatch.setattr(race, "WORK", race.WORK // 50)


def received(page, shots):
    until(page, "(n) => document.querySelectorAll('.entries.theirs li').length === n", shots)


@pytest.mark.parametrize(
    ("page", "preset", "board", "first", "slips", "winner"),
    [
        ("desktop", "classic", {}, 0, 2, 1),
        ("desktop", "salvo", {"size": "6x6", "fleet": "3,2,2"}, 1, 1, 1),
        ("phone", "gamepigeon-8", {"size": "5x5", "fleet": "3,2,1"}, 0, 19, 0),
    ],
    indirect=["page"],
)
def test_a_whole_game_is_advised_recorded_and_reviewed(page, preset, board, first, slips, winner):
    """The opponent knows my fleet, and after so many misses fires at nothing else."""
    rules = Rules.load(preset, **board)
    visit(page, "advisor", rules=preset, **board)
    press(page, "My fleet")
    with page.expect_response("**/api/place"):
        press(page, "Hard to find")
    expect(page.locator("dialog [aria-busy=false]")).to_be_visible()
    confirm(page, "Use this fleet")
    mine = Fleet.parse(stored(page)["mine"], rules)
    game = Game((mine, place(rules, seed=3)), first)
    referee, theirs = (
        Referee(game.fleets[1]),
        iter(water_of(mine)[:slips] + cells_of(mine) + water_of(mine)[slips:]),
    )
    while not game.over:
        if game.volleys:
            expect(page.locator(".race h2")).to_have_text(("Your turn", "Their turn")[game.mover])
        if game.mover:
            volley = game.fire([mine.rules.parse_cell(next(theirs)) for _ in range(game.guns)])
            for shot in volley.shots:
                activate(cell(page, mine.rules.cell_name(shot.cell), MINE))
            received(page, len(game.position(1).shots))
            expect(page.locator(".race .news")).to_contain_text(volley.shots[-1].text(mine.rules))
        else:
            for _ in range(game.guns):
                follow(page, referee)
            game.fire([shot.cell for shot in referee.position.shots[-game.guns :]])
    assert game.winner == winner
    expect(page.locator(".call strong")).to_have_text(("You win", "They win")[winner])
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", ("100", "0")[winner])
    expect(page.locator(".figures")).not_to_contain_text("need")

    press(page, "Record in a profile")
    page.get_by_label("Opponent's name").fill("<b>Ann")
    confirm(page, "Record")
    expect(page.locator("#toast")).to_have_text("Recorded. The profile <b>Ann holds 1 game.")
    [recorded] = Profile.open("<b>Ann").games()
    assert (recorded.incoming, recorded.outgoing) == (game.position(1), game.position(0))

    tap(page.get_by_role("link", name="Review this game"))
    expect(page.locator(".shots .chart > div")).to_have_count(len(game.position(0).shots))
    expect(page.get_by_text("No shot lost much.")).to_be_visible()
    ending = f"at the end, {(100, 0)[winner]}%"
    expect(page.get_by_role("img", name=f"Your chance of winning: {ending}")).to_be_visible()


@PHONE
def test_a_phone_shows_the_board_that_the_next_tap_is_for(page):
    visit(page, "advisor", mine="A1-A5 C1-C4 E1-E3 G1-G3 I1-I2")
    proposed(page, 0)
    for part in (page.get_by_role("meter"), cell(page, "J10"), button(page, "Miss")):
        expect(part).to_be_in_viewport(ratio=1)
    tap(button(page, "Miss"))
    expect(cell(page, "J10", MINE)).to_be_in_viewport(ratio=1)
    tap(cell(page, "I1", MINE))
    expect(page.get_by_text("They fired I1 hit.")).to_be_in_viewport(ratio=1)
    expect(cell(page, "I1", MINE)).to_be_hidden()
    figures = r"You need \d+ shots\d+% to winThey need \d+if they shoot like a person"
    expect(page.locator(".figures")).to_have_text(re.compile(figures))
    press(page, "Show my board")
    expect(cell(page, "I1", MINE)).to_have_attribute("data-result", "hit")


@PHONE
def test_the_results_to_announce_are_on_show_at_the_end_of_a_volley(page):
    fleet = "A1-A5 C1-C4 E1-E3 G1-G3 I1-I2"
    visit(page, "advisor", rules="salvo", mine=fleet, first="them", incoming="J10 H10 F10 I1 I2")
    for result in ("J10 miss", "H10 miss", "F10 miss", "I1 hit", "I2 sunk destroyer"):
        assert can_be_read(page.locator(".race .news"), result)
    proposed(page, 0)
    expect(button(page, "Miss")).to_be_in_viewport(ratio=1)
    assert menu(page, "Opponent shoots like").bounding_box()["width"] > 300


def test_the_heatmap_never_waits_for_the_chance_of_winning(page):
    with held(page, "win"):
        visit(page, "advisor", **TWO_BOARDS)
        best = proposed(page, 0)
        say(page, "miss")
        expect(
            page.locator(".board[aria-busy=false]").locator(f'[data-cell="{best}"][data-result]')
        ).to_be_visible()
    expect(page.locator(".forecast[aria-busy=false]")).to_contain_text("% to win")
    with failing(page, "win"):
        activate(cell(page, "E5", MINE))
        expect(page.locator(".figures")).to_contain_text("is not known. The server does not answer")
        expect(page.get_by_role("meter")).to_be_hidden()
        proposed(page, 1)
    press(page, "Try again")
    expect(page.get_by_role("meter")).to_be_visible()


def test_their_shots_can_be_corrected_and_taken_back(page):
    visit(page, "advisor", **TWO_BOARDS, position="E5 miss, D4 miss", incoming="B1 C1")
    for name in ("B1", "C2"):
        activate(cell(page, name, MINE))
    expect(page.locator(".entries.theirs")).to_contain_text("C1 sunk 2")
    activate(cell(page, "C2", MINE))
    activate(button(page, "Remove this shot"))
    expect(page.locator(".entries.theirs")).to_have_text("Correct their shot1C1 hit")
    page.reload()
    press(page, "Undo")
    proposed(page, 1)
    press(page, "Undo")
    received(page, 0)
    menu(page, "First shot").select_option("them")
    press(page, "My fleet")
    press(page, "Go on without my board")
    expect(heading(page, "Their turn")).to_be_hidden()
    assert stored(page).keys() == {"rules", "size", "fleet", "seed", "game", "position"}


def record(page, told, fleet=""):
    press(page, "Record")
    page.get_by_label("Opponent's name").fill("Bo")
    page.get_by_label("Their fleet").fill(fleet)
    confirm(page, "Record")
    expect(page.locator("#toast")).to_contain_text(told)
    return [str(game.fleet or game.outgoing) for game in Profile.open("Bo").games()]


def test_a_game_that_is_recorded_again_replaces_its_record_which_can_be_taken_back(page):
    for told in ("Recorded.", "replaces"):  # A link that names no game, opened twice.
        page.goto("about:blank")
        visit(page, "advisor", **SMALL, position="E5 miss, A1 hit")
        assert record(page, told) == ["E5 miss, A1 hit"]
    activate(cell(page, "A2"))
    say(page, "hit")
    entered(page, 3)
    page.reload()
    assert record(page, "replaces") == ["E5 miss, A1 hit, A2 hit"]
    assert record(page, "replaces", fleet := "A1-A3 C1-C2") == [fleet]

    press(page, "Paste")
    page.get_by_role("textbox").fill("C1 hit")
    confirm(page, "Use this position")
    assert record(page, "Recorded.", fleet) == [fleet, fleet]
    press(page, "New")
    confirm(page, "Start a new game")
    press(page, "Record")
    press(page, "Take back the last game's record in Bo")
    expect(page.locator("#toast")).to_have_text("The record is taken back. The profile Bo holds 1 game.")
    menu(page, "Who hid the fleet?").select_option(label="Bo")
    expect(page).to_have_url(re.compile("profile=Bo"))
