import json
import re
from hashlib import sha256

from pages import (
    PHONE,
    SMALL,
    await_turn,
    button,
    can_be_read,
    cell,
    cells_of,
    confirm,
    failing,
    heading,
    held,
    keys,
    menu,
    press,
    saved_game,
    start,
    stored,
    tap,
    tap_cells,
    until,
    visit,
    water_of,
)
from playwright.sync_api import expect

from sunkcost.opponents.profiles import Profile

ENEMY = "Enemy waters"
BACK = "Back to your game in progress"


def hulls(page):
    expect(button(page, "Start the game")).to_be_enabled()
    return page.locator("button.hull").evaluate_all("(hulls) => hulls.map((hull) => hull.ariaLabel)")


def resign(page):
    press(page, "Resign")
    confirm(page, "Resign")


def focus_is_on_a_control(page):
    until(page, "() => document.activeElement.matches(':is(button, a):not([hidden])')")


def test_play_a_whole_game_and_review_both_sides(page, games):
    visit(page, "play", size="8x8", fleet="3,2")
    targets = cells_of(start(page, games, "random").game.fleets[1])
    promise = page.locator(".commitment").text_content()
    with page.expect_request("**/api/advise") as asked, held(page, "advise"):
        press(page, "Hint")
        expect(button(page, "Hint")).to_have_attribute("aria-busy", "true")
        expect(page.get_by_text("Thinking…")).to_be_visible()
    assert asked.value.post_data_json["game"] == stored(page)["game"]
    expect(page.get_by_text(re.compile(r"^Try [A-H]\d"))).to_be_visible()
    press(page, "Engine's view")
    expect(page.locator(".heated")).to_have_count(2)
    for n, target in enumerate(targets):
        await_turn(page, n)
        if n == 3:
            page.reload()
            await_turn(page, n)
            expect(page.get_by_role("grid", name=ENEMY).locator(".hull")).to_have_count(0)
        tap(cell(page, target))
    expect(heading(page, "You win in 5 shots")).to_be_visible()
    expect(page.get_by_text("Checked in your browser")).to_be_visible()
    assert sha256(page.locator("pre").text_content().split("'")[1].encode()).hexdigest() == promise
    tap(page.get_by_role("link", name="Review the game"))
    expect(page.get_by_text("You fired 5 shots.")).to_be_visible()
    expect(page.get_by_role("img", name="Your chance of winning: at the end, 100%")).to_be_visible()
    expect(page.locator(".wins")).to_contain_text("If they shoot like Random.")
    assert stored(page)["prior"] == "uniform"
    tap(page.get_by_role("link", name="Their shots"))
    expect(page.get_by_text("They fired 4 shots")).to_be_visible()


def test_drag_a_ship_and_play_salvo(page, games):
    visit(page, "play", rules="salvo", size="2x6", fleet="tug 3,raft 1")
    for name, ends in (("tug", ("B4", "B6")), ("raft", ("B5", "B5")), ("raft", ("A1", "A1"))):
        hull = page.get_by_role("button", name=name)
        hull.focus()
        hull.drag_to(cell(page, "B5" if name == "tug" else ends[0]), force=True)
        expect(hull).to_have_accessible_name(re.compile(" to ".join(ends)))
        if ends == ("B5", "B5"):
            expect(button(page, "Start the game")).to_be_disabled()
    assert str(start(page, games).game.fleets[0]) == "B4-B6 A1-A1"
    await_turn(page, 0)
    tap(cell(page, "A1"))
    expect(button(page, "Fire")).to_be_disabled()
    tap(cell(page, "B6"))
    press(page, "Fire")
    await_turn(page, 2)
    resign(page)
    focus_is_on_a_control(page)
    tap(page.get_by_role("link", name="Review the game"))
    expect(page.locator(".shots .chart > div")).to_have_count(2)


@PHONE
def test_place_a_shape_among_islands_and_play_to_the_end(page, games):
    visit(page, "play", size="4x5", fleet="hook XXX/X..", flip="true", blocked="A1")
    hull, seen = page.get_by_role("button", name="hook"), set()
    hull.focus()
    keys(page, "ArrowUp " * 2 + "ArrowLeft " * 3)
    for _ in range(8):
        tap(hull.locator(".part").first)
        seen.add(hull.get_attribute("aria-label"))
    assert len(seen) == 8 and {"hook, A1 A2 A3 B3, on an island", "hook, A3 B1 B2 B3"} < seen
    keys(page, "ArrowRight")
    for n, target in enumerate(cells_of(start(page, games, "random").game.fleets[1])):
        await_turn(page, n)
        tap(cell(page, target))
    expect(heading(page, "You win in 4 shots")).to_be_visible()
    expect(page.get_by_text("Checked in your browser")).to_be_visible()


@PHONE
def test_fixed_volleys_are_drawn_at_the_limit_on_a_board_that_stays_put(page, games):
    visit(page, "play", size="12", fleet="3,2", guns=5, limit=8)
    misses = water_of(start(page, games, "random").game.fleets[1])
    top, tops = "() => document.querySelector('.board').getBoundingClientRect().top + scrollY", set()
    for fired, volley in ((0, misses[:5]), (5, misses[5:8])):
        await_turn(page, fired)
        tops.add(page.evaluate(top))
        tap_cells(page, ENEMY, " ".join(volley))
        expect(button(page, "Fire")).to_be_in_viewport(ratio=1)
        expect(button(page, "Resign")).not_to_be_in_viewport()
        press(page, "Fire")
    expect(heading(page, "A draw")).to_be_visible()
    assert len(tops) == 1


def test_a_placed_fleet_is_kept_and_can_be_pasted_and_used_again(page, games):
    visit(page, "play", rules="classic")
    press(page, "Paste")
    page.get_by_role("textbox", name="Fleet").fill(fleet := "A1-A5 C1-C4 E1-E3 G1-G3 I1-I2")
    confirm(page, "Place these ships")
    pasted = hulls(page)
    page.get_by_role("button", name="carrier").press("ArrowRight")
    placed = hulls(page)
    assert placed != pasted
    menu(page, "Rules").select_option("salvo")
    expect(page.get_by_text("a shot for each ship afloat")).to_be_visible()
    assert hulls(page) == placed
    page.reload()
    assert hulls(page) == placed
    tap(page.get_by_role("link", name="Review"))
    expect(heading(page, "Review a game")).to_be_visible()
    tap(page.get_by_role("link", name="Play").first)
    assert hulls(page) == placed
    page.get_by_role("button", name="carrier").press("ArrowLeft")
    assert str(start(page, games).game.fleets[0]) == fleet
    resign(page)
    press(page, "New game")
    assert hulls(page) != pasted
    press(page, "Last fleet")
    assert hulls(page) == pasted


def test_no_game_starts_under_rules_that_are_not_on_show(page):
    visit(page, "play", **SMALL)
    hulls(page)
    with failing(page, "place"):
        menu(page, "Rules").select_option("salvo")
        expect(menu(page, "Rules")).to_have_value("custom")
    with held(page, "place"):
        menu(page, "Rules").select_option("russian")
        expect(button(page, "Start the game")).to_be_disabled()
    assert len(hulls(page)) == 10
    expect(menu(page, "Opponent")).not_to_contain_text("Ensemble")


def test_other_links_leave_the_game_in_progress_alone(page, games):
    visit(page, "play", **SMALL)
    start(page, games)
    old = stored(page)["game"]
    resign(page)
    press(page, "New game")
    promise = start(page, games).commitment
    current = stored(page)["game"]
    # All that release 0.1.0 kept.
    keep = "(game) => (localStorage.clear(), localStorage.setItem('sunkcost.game', game))"
    page.evaluate(keep, json.dumps({"id": current, "commitment": promise}))
    for other, shown in ((old, "You resigned"), ("0" * 32, "There is no such game")):
        visit(page, "play", game=other)
        expect(page.get_by_text(shown)).to_be_visible()
        expect(page.get_by_role("link", name=BACK)).to_have_attribute("href", f"#/play?game={current}")
        visit(page, "play")
        expect(page.locator(".commitment")).to_have_text(promise)
    (games / f"{current}.json").write_text("{")
    page.reload()
    expect(page.get_by_role("alert").first).to_have_text(
        "The stored game is damaged, or from a newer release."
    )
    start(page, games)


def test_a_game_shows_its_profile_and_outlives_it(page, games):
    visit(page, "play", **SMALL)
    menu(page, "Opponent").select_option("adaptive")
    menu(page, "First shot").select_option("engine")
    page.get_by_label("Your name").fill("Ann")
    page.reload()
    for label, value in (("Opponent", "adaptive"), ("First shot", "engine"), ("Your name", "Ann")):
        expect(page.get_by_role("combobox", name=label)).to_have_value(value)
    Profile.open("Bo", create=True)
    page.get_by_label("Your name").focus()
    expect(page.locator("datalist [value=Bo]")).to_be_attached()
    start(page, games)
    expect(page.get_by_text("playing by the profile Ann")).to_be_visible()
    Profile.open("Ann").delete()
    tap(cell(page, "A1"))
    await_turn(page, 1)
    expect(heading(page, "Your turn")).to_be_visible()


def test_a_failed_reply_is_told_and_can_be_tried_again_or_left(page, games):
    visit(page, "play", **SMALL)
    start(page, games)
    with failing(page, "games/*/reply"):
        tap(cell(page, "A1"))
        expect(page.locator(".status")).to_contain_text("The server does not answer")
    expect(heading(page, "The engine is aiming")).to_have_count(0)
    expect(button(page, "New game")).to_be_visible()
    button(page, "Try again").press("Enter")
    expect(heading(page, "Your turn")).to_be_visible()
    focus_is_on_a_control(page)


def test_a_stale_tab_fetches_the_game_again(page, games):
    visit(page, "play", **SMALL)
    start(page, games)

    def play_elsewhere(name):
        session = saved_game(page, games)
        session.fire([name]), session.reply()
        session.save(games / f"{stored(page)['game']}.json")

    play_elsewhere("A1")
    page.evaluate("() => dispatchEvent(new Event('focus'))")
    await_turn(page, 1)
    play_elsewhere("E5")
    tap(cell(page, "E5"))
    await_turn(page, 2)
    expect(heading(page, "Your turn")).to_be_visible()


def test_a_whole_run_of_the_engine_is_told_and_listed_with_its_names(page, games):
    visit(page, "play", size="6x6", fleet="tug 3,raft 2,ark 4", turns="again", feedback="name-hits")
    session = start(page, games)
    tug, raft, _ = (map(session.game.rules.cell_name, ship) for ship in session.game.fleets[0].ships)
    run = [*raft, next(tug), water_of(session.game.fleets[0])[0]]
    session.game.replay([water_of(session.game.fleets[1])[0], *run])
    session.save(games / f"{stored(page)['game']}.json")
    page.reload()
    expect(page.locator(".status")).to_contain_text(f"Engine: {run[1]} sunk raft, 2 hits, 1 missed.")
    expect(page.locator(".entries.theirs")).to_contain_text(f"{run[2]} hit tug")


@PHONE
def test_a_long_run_of_mine_leaves_the_engines_sinking_on_show(page, games):
    visit(page, "play", rules="gamepigeon-8")
    session = start(page, games, "random")
    mine, theirs = session.game.fleets
    run = cells_of(mine)[-2:]
    session.game.replay([*cells_of(theirs)[:10], water_of(theirs)[0], *run, water_of(mine)[0]])
    session.save(games / f"{stored(page)['game']}.json")
    page.reload()
    assert can_be_read(page.locator(".status .news"), f"Engine: {run[1]} sunk")


@PHONE
def test_sinkings_are_read_out_in_full_and_known_wrecks_are_drawn_whole(page, games):
    names = "first-ship-with-a-long-name 1,next-ship-with-a-long-name 1,ark 3"
    for feedback in ("name", "silent"):
        visit(page, "play", rules="classic", size="6x6", fleet=names, turns="again", feedback=feedback)
        session = start(page, games, "random")
        mine, theirs = session.game.fleets
        moves = [cells_of(theirs)[0], water_of(theirs)[0], *cells_of(mine)[:3], water_of(mine)[0]]
        session.game.replay(moves)
        session.save(games / f"{stored(page)['game']}.json")
        page.reload()
        assert can_be_read(page.locator(".status .news"), "1 missed.")
    resign(page)
    expect(heading(page, "You resigned")).to_be_in_viewport(ratio=1)
    for board, sunk in ((ENEMY, 1), ("Your fleet", 2)):
        side = page.locator(".card", has=page.get_by_role("grid", name=board))
        expect(side.locator("[data-result=sunk]")).to_have_count(sunk)
        expect(side.locator(".ships .down")).to_have_count(sunk)


def test_a_double_tap_or_a_held_enter_on_start_fires_no_shot(page, games):
    visit(page, "play", **SMALL)
    hulls(page)
    click = {"detail": 1, "clientX": 300, "clientY": 300}
    button(page, "Start the game").dispatch_event("click", click)
    await_turn(page, 0)
    cell(page, "C3").dispatch_event("click", click | {"detail": 2})
    cell(page, "A1").dispatch_event("keydown", {"key": "Enter", "repeat": True})
    cell(page, "B2").press("Enter")
    await_turn(page, 1)
    assert saved_game(page, games).game.moves[0] == "B2"


@PHONE
def test_the_engines_view_comes_into_sight_and_swallows_no_tap(page, games):
    visit(page, "play", **SMALL)
    start(page, games)
    with held(page, "games/*/thoughts"):
        press(page, "Engine's view")
        expect(page.get_by_role("grid", name="Your fleet")).to_be_in_viewport(ratio=0.99)
        for n, name in enumerate(("A1", "E5")):
            await_turn(page, n)
            tap(cell(page, name))
        await_turn(page, 2)
    expect(page.locator(".heated")).to_have_count(1)
