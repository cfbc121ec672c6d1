"""Review, Watch and the API's page, and what holds for every view."""

import re
from io import BytesIO
from urllib.parse import urljoin

import pytest
from matplotlib.image import imread
from pages import (
    PHONE,
    SMALL,
    activate,
    await_turn,
    button,
    cell,
    entered,
    failing,
    heading,
    held,
    keys,
    menu,
    press,
    proposed,
    stored,
    tap,
    visit,
)
from playwright.sync_api import expect

SHOTS = "C3 hit, A1 miss, E5 miss, C4 hit"


def test_a_review_can_be_tried_again_and_back_keeps_the_shots(page):
    visit(page, "review", **SMALL)
    page.get_by_role("textbox").fill(SHOTS)
    with failing(page, "review"):
        press(page, "Review")
        expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    button(page, "Try again").press("Enter")
    expect(page.get_by_text("Shot 1 of 4")).to_be_visible()
    expect(page.locator("body:has(:focus)")).to_be_visible()
    expect(page.locator(".why table")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("textbox")).to_have_value(SHOTS)
    page.get_by_role("textbox").fill("C3 sunk")
    press(page, "Review")
    expect(page.get_by_role("alert")).to_contain_text("C3 sunk, is impossible")
    tap(page.get_by_role("button", name="C3 sunk → C3 miss"))
    expect(page.get_by_text("Shot 1 of 1")).to_be_visible()


@PHONE
def test_a_tap_on_the_chart_or_the_worst_shots_changes_what_is_on_screen(page):
    visit(page, "review", **SMALL, position=SHOTS)
    for control, shot in (
        (page.locator(".chart > div").last, 4),
        (page.locator(".entries button", has_text="A1"), 2),
    ):
        control.evaluate("(control) => control.scrollIntoView()")
        control.tap()  # This waits for the scrolling to end.
        expect(page.get_by_text(f"Shot {shot} of 4")).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("grid")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".chart > div").nth(1)).to_have_class(re.compile("marked"))
    # The chart ends at the luck less what was lost.
    skill, luck = page.locator(".fields > div").all_text_contents()
    total = sum(
        float(re.search(r"[\d.]+", each)[0]) * (1 if "saved" in each else -1) for each in (skill, luck)
    )
    lead, side = page.locator(".chart > div").last.get_attribute("title").split()
    assert float(lead) * (1 if side == "ahead" else -1) == pytest.approx(total, abs=0.16)


def test_a_review_tells_of_volleys_limits_and_unlucky_hits(page):
    visit(page, "review", **SMALL, turns="salvo", limit=5, position=f"{SHOTS}, A5 miss", shot=1.5, seed="x")
    expect(page.locator(".words")).to_contain_text("The volley C3 A1 shares its luck")
    expect(cell(page, "A1")).to_have_attribute("data-ring", "volley")
    expect(
        page.get_by_text(re.compile(r"5 shots, which is the limit, and would have needed"))
    ).to_be_visible()
    tap(cell(page, "D4"))
    keys(page, "ArrowRight")
    expect(page.get_by_text("Shot 2 of 5")).to_be_visible()
    # Here the short ship was likely to sink, and did not.
    visit(page, "review", size="3x5", fleet="4,2", prior="uniform", position="A1 hit, A2 hit", shot=2)
    expect(page.locator(".words")).to_contain_text(re.compile("bad luck.Another answer would have told more"))


def test_watch_keeps_its_changes_and_its_game(page):
    visit(page, "watch", **SMALL, a="parity", b="random", seed=0)
    expect(heading(page, "Parity against Random")).to_be_visible()
    with held(page, "agents"):
        menu(page, "First agent").select_option("density")
        menu(page, "Second agent").select_option("density")
        activate(button(page, "Step"))
    expect(heading(page, re.compile("fires"))).to_have_text(["Density 1 fires", "Density 2 fires"])
    for shots in (2, 3):
        activate(button(page, "Step"))
        expect(page.locator("[data-result]")).to_have_count(shots)
    news = page.locator(".news").text_content()
    tap(page.get_by_role("link", name="Review"))
    expect(heading(page, "Review a game")).to_be_visible()
    page.go_back()
    expect(page.locator("[data-result]")).to_have_count(3)
    expect(page.locator(".news")).to_have_text(news)


def test_watch_a_whole_game_and_then_a_refused_one(page):
    visit(page, "watch", **SMALL, a="exact", b="cnn", seed=0)
    expect(page.get_by_role("alert")).to_have_text(re.compile(r"was trained for [^`]*$"))
    menu(page, "Second agent").select_option("random")
    expect(page.locator(".heated")).to_have_count(2)
    expect(menu(page, "Second agent")).not_to_contain_text(re.compile("cnn|crowded"))
    assert stored(page)["seed"] == "0"
    menu(page, "Speed").select_option(label="Fast")
    press(page, "Play")
    expect(heading(page, re.compile(r"wins in \d+ shots"))).to_be_visible()
    with failing(page, "watch", status=422, json={"detail": "refused"}):
        menu(page, "First agent").select_option("parity")
        expect(heading(page, "No game")).to_be_visible()
        expect(page.get_by_role("grid")).to_have_count(0)
    visit(page, "watch", **SMALL, a="densty")
    expect(page.get_by_role("alert")).to_contain_text("did you mean 'density'?")
    expect(menu(page, "First agent")).to_have_value("densty")


def test_an_old_link_to_the_api_page_opens_it(page):
    visit(page, "docs")
    expect(heading(page, "POST /api/odds")).to_be_visible()
    expect(page.locator("form, button, script")).to_have_count(0)  # Reading it changes nothing.


def tab_to(page, selector):
    expect(page.locator(selector).first).to_be_visible()
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab does not reach {selector}")


def test_by_keyboard_alone(page):
    visit(page, "advisor", **SMALL)
    tab_to(page, ".cell")
    keys(page, "ArrowDown ArrowRight h")
    proposed(page, 1)
    keys(page, "ArrowRight s")
    expect(page.get_by_role("button", name="Correct entry 2 B3 sunk 2")).to_be_visible()
    keys(page, "u")
    entered(page, 1)

    visit(page, "play", size="3x3", fleet="3")
    tab_to(page, ".hull")
    keys(page, "ArrowUp ArrowUp ArrowLeft ArrowLeft")
    before = page.locator(".hull").get_attribute("aria-label")
    keys(page, "r")
    assert {before, page.locator(".hull").get_attribute("aria-label")} == {
        f"3-cell ship, A1 to {end}" for end in ("A3", "C1")
    }
    tab_to(page, ".primary")
    keys(page, "Enter")
    await_turn(page, 0)
    keys(page, "ArrowDown Enter")
    expect(cell(page, "B1")).to_have_attribute("data-result", re.compile("miss|hit"))

    visit(page, "review", **SMALL, position="C3 hit, A1 miss")
    expect(page.get_by_text("Shot 1 of 2")).to_be_visible()
    keys(page, "ArrowRight")
    expect(page.locator(".grade")).to_be_visible()


@PHONE
def test_no_text_is_under_10_px(page):
    large = {"size": "15x15", "fleet": "tug 3"}
    smallest = """() => Math.min(...[...document.querySelectorAll("main *")]
        .filter((each) => each.firstChild instanceof Text && each.checkVisibility())
        .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""
    for view in ("advisor", "play", "watch", "review"):
        visit(page, view, **large, position="A1 miss")
        expect(page).to_have_title(re.compile(view.title()))
        expect(page.locator(".board .label").first).to_be_visible()
        assert page.evaluate(smallest) >= 10, view


@PHONE
def test_a_board_fits_a_phone_on_its_side(page, request):
    upright = page.viewport_size
    request.addfinalizer(lambda: page.set_viewport_size(upright))
    page.set_viewport_size({"width": upright["height"], "height": upright["width"]})
    for view in ("advisor", "review", "watch", "play"):
        visit(page, view, **SMALL, position="A1 miss")
        expect(page).to_have_title(re.compile(view.title()))
        expect(page.locator(".board").first).to_be_in_viewport(ratio=1)
    press(page, "Start the game")
    for part in (page.get_by_role("grid", name="Enemy waters"), button(page, "Hint")):
        expect(part).to_be_in_viewport(ratio=1)


def test_the_page_can_be_added_to_a_home_screen(page, address):
    visit(page, "review")
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (found["errors"], found["manifest"]["startUrl"]) == ([], address)
    icons = page.request.get(found["url"]).json()["icons"]
    pictures = [page.request.get(urljoin(found["url"], icon["src"])).body() for icon in icons[1:]]
    assert [imread(BytesIO(each)).shape[:2] for each in pictures] == [(192, 192), (512, 512)]


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_the_scale_reads_without_hue_in_both_themes(page):
    visit(page, "advisor", **SMALL)
    proposed(page, 0)
    for brighter_is_hotter in (False, True):
        colours = page.locator(".scale span").evaluate_all(
            """(steps) => steps.map((step) => {
                step.style.color = "var(--text)";
                return [getComputedStyle(step).backgroundColor, getComputedStyle(step).color];
            })"""
        )
        fills = [luminance(fill) for fill, _ in colours]
        assert fills == sorted(set(fills), reverse=not brighter_is_hotter)
        for darker, lighter in (sorted(map(luminance, pair)) for pair in colours):
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5
        press(page, "Dark theme")
