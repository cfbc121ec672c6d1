"""The page that needs no server, as a player meets it. Its engine is slow to start, so the tests are long."""

import json
import re
import shutil
import zipfile

import pytest
from hosting import hosted
from pages import (
    DEVICES,
    PATIENCE,
    SMALL,
    await_turn,
    button,
    cell,
    confirm,
    entered,
    follow,
    heading,
    menu,
    press,
    proposed,
    say,
    stored,
    tap,
    until,
    visit,
)
from playwright.sync_api import expect

from sunkcost import Referee, Rules, place
from sunkcost.opponents.profiles import Profile
from sunkcost.session.play import Session
from sunkcost.web.routes.table import ask

DATA = "Your games and profiles"
RULES, PRESET = Rules.load(**SMALL), "gamepigeon-8"


@pytest.fixture
def phone(browser):
    """Gives a page in a browser with nothing stored. It may ask no other host, and log no error."""
    contexts, faults = [], []

    def new(address, **settings):
        contexts.append(browser.new_context(base_url=address, **DEVICES["phone"], **settings))
        contexts[-1].set_default_timeout(PATIENCE)
        contexts[-1].on("weberror", lambda raised: faults.append(raised.error.stack))
        contexts[-1].on("request", lambda sent: address in sent.url or faults.append(sent.url))
        return contexts[-1].new_page()

    yield new
    for context in contexts:
        context.close()
    assert faults == []


def record(page, name):
    press(page, "Record")
    page.locator("dialog input").first.fill(name)
    confirm(page, "Record")


def start_playing(page):
    visit(page, "play", **SMALL)
    menu(page, "Opponent").select_option("random")
    press(page, "Start the game")
    await_turn(page, 0)
    tap(cell(page, "C3", "Enemy waters"))
    await_turn(page, 1)
    return stored(page)["game"]


def test_the_main_paths(phone, either_address):
    page, referee = phone(either_address), Referee(place(RULES, seed=1))
    visit(page, "advisor", **SMALL)
    while referee.afloat:
        follow(page, referee)
    record(page, "Ann")
    expect(page.locator("#toast")).to_contain_text("The profile Ann holds 1 game")
    tap(page.get_by_role("link", name="Review this game"))
    expect(page.get_by_text(f"You fired {len(referee.position.shots)} shots.")).to_be_visible()
    expect(page.locator(".why table")).to_be_visible()

    start_playing(page)
    press(page, "Hint")
    expect(page.get_by_text(re.compile(r"^Try [A-E]\d"))).to_be_visible()
    press(page, "Resign")
    confirm(page, "Resign")
    expect(page.get_by_text("Checked in your browser")).to_be_attached()

    visit(page, "watch", **SMALL, seed=1)
    press(page, "Play")
    expect(page.get_by_text(re.compile("wins in")).first).to_be_attached()


def test_offline_and_through_a_new_version(phone, site, tmp_path):
    with hosted(folder := shutil.copytree(site, tmp_path / "games" / "sunkcost")) as host:
        page, referee = phone(host.address), Referee(place(Rules.load(PRESET), seed=2))
        host.flowing.clear()
        visit(page, "advisor", rules=PRESET)
        expect(page.get_by_role("progressbar", name="Loading the engine")).to_be_visible()
        for name in ("E5", "C3", "G7", "D8"):
            tap(cell(page, name))
            say(page, referee.fire(name).result)
            entered(page, len(referee.position.shots))
        page.reload()
        entered(page, 4)
        early = page.evaluate("() => JSON.parse(localStorage['sunkcost.position']).answer")
        assert {**early, "turns": [1] * 4} == ask(
            "position", {"rules": PRESET, "position": str(referee.position)}
        )
        host.flowing.set()
        proposed(page, 4)
        expect(page.get_by_role("progressbar")).to_be_hidden()
        until(page, "() => navigator.serviceWorker.controller")
        manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
        assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], host.address)

        host.down = True
        page.context.set_offline(True)
        page.goto(host.address)
        while referee.afloat:
            follow(page, referee)
        record(page, "Ann")
        game = start_playing(page)

        host.down = False
        page.context.set_offline(False)
        old = next(folder.glob("static-*"))
        old.rename(folder / "static-next")
        for path in (folder / "index.html", folder / "service-worker.js"):
            path.write_text(path.read_text().replace(old.name, "static-next"))
        host.asked.clear()
        page.evaluate("() => document.dispatchEvent(new Event('visibilitychange'))")
        expect(button(page, "Update")).to_be_visible()
        assert not [path for path in host.asked if path.endswith((".zip", ".wasm"))]

        host.down = True
        page.context.set_offline(True)
        press(page, "Update")
        until(page, "() => document.querySelector('script[src^=static-next]')")
        await_turn(page, 1)
        assert stored(page)["game"] == game
        assert len(page.evaluate("() => caches.keys()")) == 1
        tap(page.get_by_role("link", name="Advisor"))
        expect(menu(page, "Who hid the fleet?")).to_contain_text("Ann")
        tap(page.get_by_role("link", name="Review this game"))
        expect(page.get_by_text(f"You fired {len(referee.position.shots)} shots.")).to_be_visible()


def imported(page, path):
    page.locator("dialog input[type=file]").set_input_files(path)
    return page.locator("dialog [role=status]")


def test_export_where_storage_is_refused_and_import_in_two_tabs(phone, host, tmp_path, monkeypatch):
    page = phone(host.address, service_workers="block")
    refusal = "indexedDB.open = () => { throw new DOMException('', 'SecurityError'); };"
    page.route(
        "**/storage.js",
        lambda route: route.fulfill(response=(got := route.fetch()), body=refusal + got.text()),
    )
    visit(page, "advisor", **SMALL, position="C3 hit")
    expect(page.get_by_role("alert").filter(has_text="refuses to store")).to_be_visible()
    record(page, "Анна")
    game = start_playing(page)
    press(page, "Export them")
    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(export := tmp_path / "export.zip")
    page.close()

    # The installed program opens the very files.
    with zipfile.ZipFile(export) as archive:
        archive.extractall(tmp_path)
    assert str(Profile.open("Анна").games()[0].outgoing) == "C3 hit"
    assert Session.load(tmp_path / f"games/web/{game}.json").game.position(0).shots[0].cell == 12
    Profile.open("Анна").record(RULES, place(RULES, seed=1))

    page = phone(host.address, service_workers="block")
    visit(page, "advisor", **SMALL)
    other = page.context.new_page()
    visit(other, "advisor", **SMALL)
    proposed(other, 0)
    press(page, DATA)
    (damaged := tmp_path / "damaged.json").write_text(json.dumps({"version": 9, "name": "Bo", "games": []}))
    expect(imported(page, damaged)).to_contain_text("damaged.json as a profile: it has version 9")
    damaged.write_text(json.dumps({"version": 1, "name": "Анна", "games": [{"rules": {}}]}))
    expect(imported(page, damaged)).to_contain_text("damaged.json as a profile: it lacks 'fleet'")
    damaged.write_bytes(export.read_bytes()[:-30])
    expect(imported(page, damaged)).to_contain_text("is a damaged archive")
    expect(imported(page, export)).to_contain_text("Added 1 game, and 1 record")
    expect(imported(page, Profile.open("Анна").path)).to_contain_text("Added 0 games, and 1 record")
    expect(imported(page, export)).to_contain_text("Added 0 games, and 0 records")
    tap(page.get_by_role("link", name="Open the Advisor's game"))
    entered(page, 1)
    expect(menu(page, "Who hid the fleet?")).to_contain_text("Анна")

    visit(other, "play", game=game)
    await_turn(other, 1)
    tap(cell(other, "A1", "Enemy waters"))
    await_turn(other, 2)
    press(page, DATA)
    tap(page.get_by_role("link", name=re.compile("random, 4 moves")))
    await_turn(page, 2)


def test_a_download_that_fails_can_be_tried_again(phone, host):
    page = phone(host.address, service_workers="block")
    page.route("**/*.wasm", lambda route: route.abort())
    visit(page, "advisor")
    expect(button(page, "Start it again")).to_be_visible()
    page.unroute("**/*.wasm")
    press(page, "Start it again")
    proposed(page, 0)


@pytest.mark.parametrize("lack", ["delete window.WebAssembly", "WebAssembly.validate = () => false"])
def test_an_old_browser_is_told_so(phone, host, lack):
    page = phone(host.address)
    page.add_init_script(lack)
    visit(page, "advisor")
    expect(page.get_by_role("alert")).to_contain_text("too old")
    expect(heading(page, "Advisor")).to_be_hidden()
    assert not page.workers
