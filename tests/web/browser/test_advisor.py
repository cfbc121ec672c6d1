import re

import pytest
from pages import (
    PHONE,
    SMALL,
    activate,
    button,
    cell,
    confirm,
    entered,
    failing,
    follow,
    heading,
    held,
    keys,
    menu,
    press,
    proposed,
    say,
    stored,
    tap,
    tap_cells,
    until,
    visit,
)
from playwright.sync_api import expect

from sunkcost import Fleet, Position, Referee, Rules
from sunkcost.agents.seat import Seat
from sunkcost.inference import odds
from sunkcost.inference.effort import Effort

SALVO = {"rules": "salvo", "size": "6x6", "fleet": "3,2,2"}
BELIEF = "Who hid the fleet?"


def volley(page):
    return page.locator(".call h2").text_content().split()[1:]


def turns(page):
    return Position.parse(stored(page)["position"], Rules.load("salvo")).volleys


def review_is_clean(page, shots):
    tap(page.get_by_role("link", name="Review this game"))
    expect(page.get_by_text("No shot lost much.")).to_be_visible()
    expect(page.locator(".headline").filter(has_text=re.compile(r"^0\.0$")).first).to_be_visible()
    expect(page.locator(".chart > div")).to_have_count(shots)


@PHONE
def test_the_next_shot_takes_two_taps_and_no_scrolling(page):
    page.goto("/")
    for target in (cell(page, "J10"), button(page, "Hit")):
        expect(target).to_be_in_viewport(ratio=1)
        tap(target)
    best = proposed(page, 1)
    assert page.url.endswith("position=J10+hit")
    assert page.evaluate("scrollY") == 0
    expect(heading(page, f"Why {best}")).to_be_visible()
    expect(page.locator(".why .chosen")).to_contain_text(best)
    page.goto("/")  # As from a home screen.
    assert proposed(page, 1) == best


def test_a_tap_counts_the_odds_once_and_searches_once(page, monkeypatch):
    counted, searched, find, shoot = [], [], odds._find, Seat.shoot

    def counting(batch, effort):
        if effort is Effort.ADVICE:
            counted.append(batch)
        return find(batch, effort)

    monkeypatch.setattr(odds, "_find", counting)
    monkeypatch.setattr(Seat, "shoot", lambda *given: (searched.append(1), shoot(*given))[1])
    visit(page, "advisor", **SMALL, position="C3 miss", seed=77)
    expect(page.locator(".why table")).to_be_visible()
    searched.clear(), counted.clear()
    activate(cell(page, "A1"))
    say(page, "miss")
    expect(heading(page, f"Why {proposed(page, 2)}")).to_be_visible()
    assert (len(counted), len(searched)) == (1, 1)


def test_a_new_game_gets_a_new_seed_and_keeps_it(page):
    def seed_after(action):
        with page.expect_request("**/api/choose") as asked:
            action()
        return asked.value.post_data_json["seed"]

    seed = seed_after(lambda: visit(page, "advisor", **SMALL, seed=None))
    assert seed_after(page.reload) == seed and "seed" not in stored(page)
    bookmark = page.url
    assert seed_after(lambda: (proposed(page, 0), say(page, "miss"))) == seed == seed_after(page.reload)
    seeds = {seed, seed_after(lambda: page.goto(bookmark))}
    seed_after(lambda: (proposed(page, 0), say(page, "miss")))
    press(page, "New")
    seeds.add(seed_after(lambda: confirm(page, "Start a new game")))
    assert len(seeds) == 3
    assert seed_after(lambda: visit(page, "advisor", **SMALL, position="A1 miss", seed=None)) == 0


def test_undo_redo_correct_and_reload(page):
    visit(page, "advisor", position="B1 miss,A2 miss,F6 miss")
    tap(cell(page, "A1"))
    say(page, "hit")
    expect(page.get_by_role("alert")).to_contain_text("Entry 4, A1 hit, is impossible")
    page.reload()
    expect(cell(page, "A1")).to_have_attribute("data-ring", "fault")
    tap(cell(page, "A2"))
    say(page, "hit")
    expect(cell(page, "A3")).to_have_accessible_name(re.compile(r"A3, \d+ percent"))
    corrected = page.url
    assert corrected.endswith("B1+miss,+A2+hit,+F6+miss,+A1+hit")
    press(page, "Undo")
    expect(cell(page, "A1")).to_have_attribute("data-ring", "fault")
    press(page, "Undo")
    proposed(page, 3)
    keys(page, "r r")
    expect(page).to_have_url(corrected)


def test_a_ship_that_was_worked_out_is_asked_for_after_a_correction(page):
    visit(page, "advisor", position="F3 miss, G3 hit")
    activate(cell(page, "H3"))
    say(page, "sunk")
    expect(page.locator(".entries").first).to_contain_text("destroyer")
    assert stored(page)["position"] == "F3 miss, G3 hit, H3 sunk"
    for shots, name in ((4, "A1"), (5, "J10")):
        activate(cell(page, name))
        say(page, "miss")
        entered(page, shots)
    activate(cell(page, "F3"))
    say(page, "hit")
    expect(page.locator(".entries").first).not_to_contain_text("destroyer")
    activate(button(page, "cruiser"))
    expect(page.locator(".ships .down")).to_have_text("cruiser sunk")
    assert stored(page)["position"] == "F3 hit, G3 hit, H3 sunk cruiser, A1 miss, J10 miss"


def test_salvo_advice_followed_with_ever_fewer_shots_gets_no_marks(page):
    referee = Referee(Fleet.parse("B2-B4 E1-F1 D6-E6", Rules.load("salvo", size="6x6", fleet="3,2,2")))
    visit(page, "advisor", **SALVO)
    for size in (3, 2, 2, *[1] * 30):
        if stored(page).get("shots", "3") != str(size) and referee.afloat:
            menu(page, "Your shots a turn").select_option(str(size))
            expect(page.locator(".call h2")).to_have_text(re.compile(rf"^Volley:( \w+){{{size}}}$"))
        for _ in range(size):
            if referee.afloat:
                follow(page, referee)
    assert turns(page)[:3] == (3, 2, 2)
    review_is_clean(page, len(referee.position.shots))


def test_advice_under_a_prior_gets_no_marks(page):
    referee = Referee(Fleet.parse("B2-B4 D1-E1", Rules.load(**SMALL)))
    visit(page, "advisor", **SMALL, prior="hidden")
    while referee.afloat:
        follow(page, referee)
    expect(page.get_by_text("Fleet sunk")).to_be_visible()
    review_is_clean(page, len(referee.position.shots))
    assert stored(page)["prior"] == "hidden"


def test_other_rules_take_over_no_finished_game_and_blame_no_entry(page):
    for position, cause in (("A1 hit, A2 sunk", "This game is over"), ("A1 hit, A2 miss", "does not suit")):
        visit(page, "advisor", size="3x3", fleet="2", position=position)
        entered(page, 2)
        activate(button(page, "Custom rules"))
        page.get_by_label("Fleet: lengths").fill("2,2")
        page.get_by_label("Islands", exact=True).evaluate("(box) => (box.value = 'B1')")
        confirm(page, "Use these rules")
        expect(page.get_by_role("dialog")).to_contain_text(cause)
        expect(button(page, "Keep its shots under the new rules")).to_have_count(int("over" in cause))
        confirm(page, "Start a new game")
        assert stored(page)["fleet"] == "2,2" and "position" not in stored(page)


def test_a_shot_that_is_replaced_keeps_its_place_in_its_volley(page):
    played = "Turn 1: A1 miss, B2 miss, C3 miss\nTurn 2: D4 miss"
    visit(page, "advisor", **SALVO, position=played, volley="D4 E5 F6")
    activate(cell(page, "B2"))
    activate(button(page, "Remove this entry"))
    entered(page, 3)
    activate(cell(page, "B3"))
    expect(heading(page, "In place of entry 2")).to_be_visible()
    say(page, "miss")
    assert (proposed(page, 4), volley(page), turns(page)) == ("E5", ["E5", "F6"], (3, 1))
    assert "A1 miss, B3 miss, C3 miss" in stored(page)["position"]
    for control in (cell(page, "A1"), button(page, "Move it"), cell(page, "A2")):
        activate(control)
    expect(cell(page, "A2")).to_have_attribute("data-result", "miss")
    activate(page.get_by_role("button", name="Correct entry 4"))
    activate(cell(page, "D5"))
    expect(cell(page, "D5")).to_have_attribute("data-result", "miss")
    assert (proposed(page, 4), volley(page), turns(page)) == ("E5", ["E5", "F6"], (3, 1))
    assert re.findall(r"[A-F]\d", stored(page)["position"]) == ["A2", "B3", "C3", "D5"]


@PHONE
def test_a_suspects_change_is_accepted_in_one_tap(page):
    visit(page, "advisor", **SMALL, position="B1 miss, A2 miss, D4 miss, A1 hit")
    expect(page.locator(".suspects button")).to_have_count(3)
    expect(page.locator(".suspects")).to_be_in_viewport(ratio=1)
    tap(page.get_by_role("button", name="A2 miss → A2 hit"))
    expect(page.locator(".suspects")).to_be_hidden()
    assert stored(page)["position"] == "B1 miss, A2 hit, D4 miss, A1 hit"


def test_a_drawn_ship_has_a_label_and_typed_islands_are_drawn(page):
    hits = ", ".join(f"{name} hit" for name in ("C2", "C3", "C5", "D2"))
    visit(page, "advisor", size="6x6", fleet="ark 4, XXX/X..", position=hits)
    expect(page.locator(".ships li > span:not(.icon, .unseen)")).to_have_text(["ark", "4-cell shape"])
    activate(cell(page, "C4"))
    say(page, "sunk")
    expect(page.locator(".choices button:not(.quiet)")).to_contain_text(["ark", "4-cell shape"])
    activate(button(page, "Custom rules"))
    page.get_by_text("Tap islands").click()
    page.get_by_label("Islands", exact=True).fill("a1, f6-e5")
    expect(page.locator("[data-result=island]")).to_have_count(5)
    tap_cells(page, "Board for islands", "E6")
    expect(page.get_by_label("Islands", exact=True)).to_have_value("A1 E5 F5 F6")


def test_a_volley_in_the_air_outlives_settings_reloads_and_undo(page):
    visit(page, "advisor", **SALVO)
    proposed(page, 0)
    fired = volley(page)
    button(page, "Hit").dblclick(force=True)
    assert proposed(page, 1) == fired[1]
    menu(page, "Your shots a turn").select_option("1")
    menu(page, BELIEF).select_option(label="A random placer")
    expect(page).to_have_url(re.compile("prior=uniform"))
    assert volley(page) == fired[1:]
    for shots in (2, 3):
        say(page, "miss")
        proposed(page, shots)
    page.reload()
    press(page, "Undo")
    assert (proposed(page, 2), volley(page)) == (fired[2], fired[2:])
    activate(button(page, "I fired no more this turn"))
    expect(button(page, "I fired no more this turn")).to_be_hidden()
    proposed(page, 2)
    say(page, "miss")
    entered(page, 3)
    assert turns(page) == (2, 1)


def test_a_volley_of_my_own_is_kept_together_without_advice(page):
    with held(page, "choose"):
        visit(page, "advisor", **SALVO)
        for shots, name in enumerate(("A1", "C3", "E5", "F1"), 1):
            activate(cell(page, name))
            say(page, "miss")
            entered(page, shots)
    assert turns(page) == (3, 1)


def test_a_link_and_storage_of_earlier_releases_open(page):
    visit(
        page,
        "advisor",
        **SALVO,
        position="A1 miss, C3 hit",
        shots=2,
        volley="F1 F2",
        prior="human",
        seed=None,
    )
    assert (proposed(page, 2), volley(page)) == ("F1", ["F1", "F2"])
    expect(menu(page, BELIEF).locator("option:checked")).to_have_text("From the link: human")
    page.evaluate("""() => localStorage.setItem("sunkcost.opponent", '{"level":"exact","first":"engine"}')""")
    visit(page, "play", **SMALL)
    expect(menu(page, "Opponent")).to_have_value("exact")
    game = "#/advisor?rules=classic&size=5x5&fleet=3,2&mine=A1-A3+C1-C2&incoming=C1&position=E5+miss"
    page.evaluate("(game) => localStorage.setItem('sunkcost.advisor', JSON.stringify(game))", game)
    page.goto("/")
    proposed(page, 1)
    assert stored(page).items() >= {"seed": "0", "incoming": "C1", "position": "E5 miss"}.items()


def test_keys_give_results_after_a_menu_and_nothing_is_cleared_unasked(page):
    visit(page, "advisor", position="J9 hit")
    menu(page, "Rules").focus()
    menu(page, "Rules").select_option("russian")
    expect(page.get_by_text("10 afloat")).to_be_visible()
    proposed(page, 1)
    keys(page, "s")
    entered(page, 2)
    before = stored(page)
    assert before["rules"] == "russian" and before["position"].endswith(" sunk")
    for clear in (lambda: menu(page, "Rules").select_option("gamepigeon-8"), lambda: press(page, "New")):
        clear()
        press(page.get_by_role("dialog", name="Start a new game?"), "Cancel")
        expect(menu(page, "Rules")).to_have_value("russian")
        assert stored(page) == before
    press(page, "New")
    confirm(page, "Start a new game")
    assert stored(page) == {"rules": "russian"}


def test_an_impossible_grid_rings_no_cell(page):
    visit(page, "advisor", size="3x4", fleet="3", position="x x x .\n. . . .\n. . . o")
    expect(page.get_by_role("alert")).to_contain_text("The grid is impossible")
    expect(page.locator("[data-ring]")).to_have_count(0)
    expect(button(page, "Edit the grid")).to_be_visible()
    activate(page.locator(".suspects button").first)
    proposed(page, 0)


def test_a_failed_request_leaves_the_menus_true_and_its_cause_on_show(page):
    visit(page, "advisor", **SALVO, position="A1 miss", profile="Nobody")
    expect(menu(page, BELIEF).locator("option:checked")).to_contain_text("Nobody")
    expect(page.get_by_role("alert")).to_have_text("Unknown profile 'Nobody': recording a game starts one.")
    page.evaluate("() => { window.setTimeout = (action) => void queueMicrotask(action); }")  # Time flies.
    with failing(page, "position"):
        for label, value in (("Rules", "russian"), ("Your shots a turn", "1"), (BELIEF, "A random placer")):
            before = menu(page, label).input_value()
            menu(page, label).select_option(value)
            expect(menu(page, label)).to_have_value(before)
            expect(page.locator("#toast")).to_contain_text("The server does not answer")
    assert stored(page)["position"] == "A1 miss"


def test_a_busy_server_is_asked_again(page):
    busy = {"status": 503, "headers": {"Retry-After": "0"}, "json": {"detail": "the server is busy"}}
    page.route("**/api/odds", lambda route: route.fulfill(**busy), times=2)
    with failing(page, "choose", **busy):
        visit(page, "advisor", **SMALL)
        expect(page.locator(".layouts")).to_contain_text("layouts left")
        expect(page.get_by_role("alert")).to_have_text("The server is busy.")
    button(page, "Try again").press("Enter")
    proposed(page, 0)
    until(page, "() => document.activeElement.matches('.call button')")


def test_a_stranger_is_believed_in_but_not_by_explain(page):
    apart = "A1 hit, A2 sunk, J1 hit, J2 hit, J3 sunk, A8 hit, A9 hit, A10 sunk submarine"
    apart += ", E4 hit, E5 hit, E6 hit, E7 sunk"
    apart += ", B1 m, B2 m, I1 m, I2 m, B9 m, B10 m, D5 m, F5 m, D6 m, F6 m, A3 m, J4 m, A7 m"
    with page.expect_request("**/api/choose") as asked:
        # As an earlier release linked a game against a stranger.
        visit(page, "advisor", position=apart, agent="ensemble-hunt")
    assert asked.value.post_data_json["prior"] is None
    expect(menu(page, BELIEF).locator("option")).to_have_text(["Someone I don't know", "A random placer"])
    expect(page.locator(".habit")).to_contain_text("They seem to keep their ships")
    page.get_by_text("Explain:").click()
    expect(page.locator(".maps .board")).to_have_count(5)
    expect(page.get_by_text("no account of who hid the fleet")).to_be_visible()
    assert sum(map(int, re.findall(r"· (\d+)%", page.locator(".maps").inner_text()))) == 100
    menu(page, "Rules").select_option("hasbro")
    expect(page.get_by_text("The neural network is left out")).to_be_visible()


def test_rough_odds_come_with_their_warning(page):
    rough = {"exact": False, "layouts": None, "error": 0.05, "warning": "These odds are rough."}
    page.route("**/api/odds", lambda route: route.fulfill(json=route.fetch().json() | rough))
    visit(page, "advisor", **SMALL)
    expect(page.locator(".layouts")).to_have_text("odds sampled to ±5.0 points")
    expect(page.locator(".rough")).to_have_text(rough["warning"])


@pytest.mark.parametrize(("rival", "explained"), [(-0.09, True), (-0.001, False)])
def test_a_rival_that_seems_better_than_the_best_shot_is_explained(page, rival, explained):
    candidates = [{"cell": "C3", "shots_left": 9}, {"cell": "B2", "shots_left": 9 + rival}]
    candidates.append({"cell": "A1", "shots_left": 9.2})
    why = {"shots": ["C3"], "shots_left": 9, "candidates": [each | {"chance": 0.3} for each in candidates]}
    page.route("**/api/advise", lambda route: route.fulfill(json=why))
    visit(page, "advisor", **SMALL)
    expect(page.locator(".why table")).to_contain_text("B2")
    expect(page.get_by_text("The engine does not choose by")).to_have_count(int(explained))


def test_paste_copy_rules_and_prior(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/")
    expect(page.locator(".layouts")).to_contain_text("30,093,975,536 layouts left · odds sampled")
    expect(cell(page, "A1")).not_to_have_text("8")
    menu(page, BELIEF).select_option(label="A random placer")
    expect(page.locator(".layouts")).to_contain_text("layouts left · exact odds")
    expect(cell(page, "A1")).to_have_text("8")
    press(page, "Custom rules")
    page.get_by_label("Board: letters").fill("4x5")
    page.get_by_label("Fleet: lengths").fill("3,2")
    page.get_by_label("Announced").select_option("silent")
    confirm(page, "Use these rules")
    expect(page.get_by_role("gridcell")).to_have_count(20)
    expect(button(page, "Sunk")).to_be_hidden()
    press(page, "Paste")
    page.get_by_role("textbox").fill("A1 miss, B2 splosh")
    press(page, "Use this position")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("splosh")
    page.get_by_role("textbox").fill(". o . . .\n. x . . .\n. . . . .\n. . . . o")
    confirm(page, "Use this position")
    expect(page.get_by_text("After a grid of 3 shots")).to_be_visible()
    name = proposed(page, 0)
    say(page, "miss")
    proposed(page, 1)
    press(page, "Copy")
    assert page.evaluate("navigator.clipboard.readText()").endswith(f"{name} miss")


def test_paste_a_grid_in_other_signs_with_a_ship_down(page):
    visit(page, "advisor", size="4x5", fleet="3,2")
    press(page, "Paste")
    page.get_by_role("textbox").fill("~~~~~\n~***~\n~~!~~\n~~~~~\n1 sunk")
    page.get_by_text("My grid has other signs").click()
    page.get_by_label("Signs").fill("miss=! hit=*")
    confirm(page, "Use this position")
    proposed(page, 0)
    say(page, "miss")
    proposed(page, 1)
    expect(heading(page, "1 afloat")).to_be_visible()


def test_draw_a_shape_tap_islands_and_advise_that_game_to_its_end(page):
    visit(page, "advisor", **SMALL, feedback="reveal")
    press(page, "Custom rules")
    page.get_by_label("Fleet: lengths").fill("2")
    page.get_by_text("Draw a ship").click()
    tap_cells(page, "Ship to draw", "B2 B3 B4 E5 C2 E5")
    press(page, "Add this ship")
    page.get_by_label("Shapes").select_option("true")
    page.get_by_text("Tap islands").click()
    tap_cells(page, "Board for islands", "C3 A1 E5 A1")
    page.get_by_label("Limit of shots").fill("23")
    confirm(page, "Use these rules")
    expect(cell(page, "E5")).to_have_accessible_name("E5, island")
    assert "fleet=2,+XXX%2FX.." in page.url and "flip=true&blocked=C3+E5&limit=23" in page.url
    page.reload()
    expect(page.locator(".limit")).to_have_text("23 of 23 shots left · 100.0% chance of finishing")
    rules = Rules.load(size=5, fleet="2, XXX/X..", feedback="reveal", flip=True, blocked="C3 E5")
    referee = Referee(Fleet.parse("E1-E2 A2+A3+A4+B4", rules))
    while referee.afloat:
        activate(cell(page, "C3"))
        follow(page, referee)
    expect(page.get_by_text("Fleet sunk")).to_be_visible()
    expect(page.locator(".limit")).to_contain_text(f"{23 - len(referee.position.shots)} of 23 shots left")
