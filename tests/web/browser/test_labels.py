"""People see and type their own labels. The address and the API keep `A1`."""

import re

from pages import (
    SMALL,
    activate,
    await_turn,
    button,
    cell,
    confirm,
    entered,
    heading,
    press,
    saved_game,
    say,
    start,
    stored,
    tap,
    tap_cells,
    visit,
)
from playwright.sync_api import expect

LABELS = "СЛОВА 0-4"


def headers(page):
    return "".join(page.locator(".board").first.locator(".label").all_text_contents())


def shows_no_latin_cell(page):
    """Neither on the screen, nor to a screen reader, nor in a field."""
    shown = re.sub("/url: .*", "", page.locator("body").aria_snapshot()) + page.locator("body").inner_text()
    assert re.findall(r"\b[A-E][0-5]\b", shown) == [] and re.search(r"\b[СЛОВА][0-4]\b", shown)


def paste(page, text):
    press(page, "Paste")
    page.get_by_role("textbox").fill(text)
    confirm(page, "Use this position")


def test_the_advisor_and_its_review_speak_in_the_labels_that_were_set(page):
    visit(page, "advisor", **SMALL, feedback="reveal", position="A1 miss", mine="A1-A3 C1-C2", incoming="C1")
    activate(button(page, "Labels…"))
    page.get_by_label("Your board's labels").fill("СЛОВ")
    press(page, "Use these labels")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("5 letters")
    page.get_by_label("Your board's labels").fill("слова 0-4")
    confirm(page, "Use these labels")
    assert headers(page) == "01234СЛОВА"
    paste(page, "С0 miss, Л1 hit, Л2 sunk")
    expect(page.locator(".entries.ours")).to_contain_text("Л1-Л2")
    expect(page.locator(".race .news")).to_have_text("They fired О0 hit.")
    expect(heading(page, re.compile(r"^Why \S\d"))).to_be_visible()
    shows_no_latin_cell(page)
    kept = {"labels": LABELS, "position": "A1 miss, B2 hit, B3 sunk", "mine": "A1-A3 C1-C2", "incoming": "C1"}
    assert stored(page).items() >= kept.items()

    activate(cell(page, "E5"))
    say(page, "sunk")
    expect(page.get_by_role("alert")).to_contain_text("Entry 4, А4 sunk, is impossible")
    press(page, "Undo")
    entered(page, 3)
    page.reload()
    for dialog in ("Paste", "My fleet"):
        press(page, dialog)
        expect(page.get_by_role("dialog")).to_be_visible()
        shows_no_latin_cell(page)
        press(page, "Cancel")

    activate(button(page, "Custom rules"))
    page.get_by_text("Tap islands").click()
    page.get_by_label("Islands", exact=True).fill("л1")
    confirm(page, "Use these rules")
    expect(page.get_by_role("dialog")).to_contain_text("Л1 is an island")
    press(page, "Cancel")
    activate(button(page, "Custom rules"))
    page.get_by_text("Tap islands").click()
    tap_cells(page, "Board for islands", "E4")
    expect(page.get_by_label("Islands", exact=True)).to_have_value("А3")
    confirm(page, "Use these rules")
    assert stored(page).items() >= (kept | {"blocked": "E4"}).items()

    press(page, "Review")
    expect(heading(page, re.compile(r"^Why \S\d"))).to_be_visible()
    shows_no_latin_cell(page)


def test_a_pasted_text_brings_its_labels(page):
    visit(page, "advisor", **SMALL, rules="russian")
    paste(page, "Б2 hit")
    assert (headers(page), stored(page)["position"]) == ("АБВГД12345", "B2 hit")
    expect(page.locator(".call strong")).to_have_text(re.compile("А2|Б1|Б3|В2"))
    visit(page, "advisor", size="3x4", fleet="2")
    paste(page, "  0 1 2 3\nA . . . .\nB o . . .\nC . . . .")
    assert headers(page) == "0123ABC"
    expect(cell(page, "B1")).to_have_accessible_name("B0, miss")

    visit(page, "review", **SMALL, labels="0-4")
    page.get_by_role("textbox").fill("C1 sunk")
    press(page, "Review")
    expect(page.get_by_role("alert")).to_contain_text("C1 sunk, is impossible")
    expect(page.get_by_role("textbox")).to_have_value("C1 sunk")
    assert stored(page)["position"] == "C2 sunk"


def test_play_and_watch_in_labels(page, games):
    visit(page, "play", **SMALL, labels=LABELS)
    press(page, "Paste")
    page.get_by_role("textbox", name="Fleet").fill("С1-С3 О0-О1")
    confirm(page, "Place these ships")
    shows_no_latin_cell(page)
    assert str(start(page, games).game.fleets[0]) == "A2-A4 C1-C2"
    tap(cell(page, "B1"))
    await_turn(page, 1)
    page.reload()
    press(page, "Hint")
    expect(page.get_by_text(re.compile(r"^Try \S\d"))).to_be_visible()
    expect(page.locator(".status")).to_contain_text("You: Л0")
    shows_no_latin_cell(page)
    assert saved_game(page, games).game.moves[0] == "B1"

    visit(page, "watch", **SMALL, labels=LABELS)
    expect(page.locator(".heated")).to_have_count(2)
    shows_no_latin_cell(page)
