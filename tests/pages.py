"""Using the pages as a player does, for the tests in web/. Every wait is for a condition."""

import os
import re
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlencode

import pytest
from playwright.sync_api import expect

from sunkcost.session.play import Session

DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {
        "viewport": {"width": 375, "height": 667},
        "has_touch": True,
        "is_mobile": True,
        "color_scheme": "dark",
    },
}
PHONE = pytest.mark.parametrize("page", ["phone"], indirect=True)
SMALL = {"size": "5x5", "fleet": "3,2"}
PATIENCE = int(os.environ.get("PAGES_PATIENCE", 120_000))
"""Milliseconds. It allows for a busy machine, so lower it to see a failure sooner."""
expect.set_options(timeout=PATIENCE)


def visit(page, view, **settings):
    """The Advisor gets the seed 0 unless it is given another, or None."""
    settings = {"seed": 0, **settings} if view == "advisor" else settings
    page.goto(f"./#/{view}?{urlencode({key: value for key, value in settings.items() if value is not None})}")


def stored(page):
    """What the address holds."""
    return dict(parse_qsl(page.evaluate("() => location.hash").partition("?")[2]))


def until(page, condition, arg=None):
    return page.wait_for_function(condition, arg=arg, polling=20).json_value()


def tap(locator):
    """A real touch or click. It waits until its target keeps still, or it could land on something else."""
    touch = locator.page.viewport_size == DEVICES["phone"]["viewport"]
    (locator.tap if touch else locator.click)()


def activate(locator):
    """A click from no pointer. The Advisor takes real ones, at a test's pace, for a double tap."""
    locator.dispatch_event("click")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    expect(button(page, name)).to_be_enabled()
    tap(button(page, name))


def confirm(page, name):
    """Press a dialog's button, and wait until it has done its work."""
    press(page.locator("dialog").last, name)
    expect(page.locator("dialog .primary", has_text=name)).to_have_count(0)


def keys(page, names):
    for name in names.split():
        page.keyboard.press(name)


def menu(page, label):
    return page.get_by_label(label, exact=True)


def cell(page, name, board=None):
    within = f'.board[aria-label="{board}"]' if board else ""
    return page.locator(f'{within} [data-cell="{name}"]').first


def tap_cells(page, board, names):
    for name in names.split():
        tap(cell(page, name, board))


def heading(page, name):
    return page.get_by_role("heading", name=name)


def can_be_read(locator, words):
    """Whether these words lie within the element's box, and so are neither scrolled away nor cut off."""
    expect(locator).to_contain_text(words)
    return locator.evaluate(
        """(box, words) => {
            const texts = [box, ...box.children].map((each) => each.firstChild);
            const text = texts.find((each) => each?.data?.includes(words));
            const [range, start] = [new Range(), text.data.indexOf(words)];
            range.setStart(text, start), range.setEnd(text, start + words.length);
            const [inner, outer] = [range, box].map((each) => each.getBoundingClientRect());
            return inner.top >= 0 && inner.bottom <= outer.bottom && inner.right <= outer.right;
        }""",
        words,
    )


@contextmanager
def failing(page, route, **answer):
    """Meanwhile, requests to a route are dropped, or get this answer."""
    page.route(f"**/api/{route}", lambda request: request.fulfill(**answer) if answer else request.abort())
    yield
    page.unroute(f"**/api/{route}")


@contextmanager
def held(page, route):
    """Meanwhile, requests to a route wait."""
    waiting, released = [], []
    page.route(
        f"**/api/{route}", lambda request: request.continue_() if released else waiting.append(request)
    )
    yield
    released.append(True)
    for request in waiting:
        request.continue_()


def entered(page, shots):
    until(page, "(n) => document.querySelectorAll('.entries:not(.theirs) li').length === n", shots)


def proposed(page, shots):
    """The cell that the advisor names once this many shots are entered."""
    return until(
        page,
        """(shots) => document.querySelectorAll(".entries:not(.theirs) li").length === shots
            && document.querySelector(".call strong")?.textContent.match(/^[A-Z]\\d+$/)?.[0]""",
        shots,
    )


def say(page, result):
    activate(page.locator(f'button[value="{result}"]'))


def report(page, shot, rules, shots):
    """Give the result of the shot after so many, and its ship if the page asks."""
    say(page, shot.result)
    if detail := shot.text(rules).split(" ", 2)[2:]:
        label = re.compile(f"^{re.escape(detail[0])}(-cell .*)?$")
        choice = page.locator(".choices:not([hidden]) button").filter(has_text=label)
        expect(choice.or_(page.locator(".entries:not(.theirs) li").nth(shots))).to_be_attached()
        if choice.is_visible():
            activate(choice)
    entered(page, shots + 1)


def follow(page, referee):
    """Fire where the advisor says."""
    shots = len(referee.position.shots)
    report(page, referee.fire(proposed(page, shots)), referee.fleet.rules, shots)


def saved_game(page, games):
    return Session.load(games / f"{stored(page)['game']}.json")


def start(page, games, level=None):
    """Start the game, and give it as the server has stored it."""
    if level:
        menu(page, "Opponent").select_option(level)
    press(page, "Start the game")
    expect(heading(page, re.compile("^Your (turn|volley)"))).to_be_visible()
    return saved_game(page, games)


def await_turn(page, shots):
    until(
        page,
        """(shots) => { const side = document.querySelector(".pair [aria-busy=false]");
            return side?.querySelectorAll("[data-result]:not([data-result=island])").length === shots; }""",
        shots,
    )


def cells_of(fleet):
    return [fleet.rules.cell_name(each) for ship in fleet.ships for each in ship]


def water_of(fleet):
    return [
        name for name in map(fleet.rules.cell_name, range(fleet.rules.cells)) if name not in cells_of(fleet)
    ]
