"""The Advisor with both boards in real Chromium: from a tap to the chance of winning, and to the heatmap."""

import shutil
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.speed import Row
from benchmarks.speed.web import serving
from sunkcost import Session, place

PRESETS = ("classic", "gamepigeon-8")

# Clicks the first such element. Gives the milliseconds until the new odds and the new chance are laid out,
# or null if asked which ship.
_TAP = """([selector, label]) => new Promise((resolve) => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const shots = () => all("[data-result]").length, before = shots(), began = performance.now(), times = [];
    const observer = new MutationObserver(() => {
        const asked = selector.includes("value") && all(".choices:not([hidden])").length;
        [".board", ".forecast"].forEach((part, i) => {
            if (shots() > before && all(part)[0].ariaBusy === "false") {
                times[i] ??= (all(part)[0].getBoundingClientRect(), performance.now() - began);
            }
        });
        if (asked || times[1]) observer.disconnect(), resolve(asked ? null : times);
    });
    observer.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
    all(selector).find((each) => each.textContent.startsWith(label)).click();
})"""


def run():
    if not (chromium := shutil.which("chromium")):
        yield Row("tap to chance of winning", "no chromium on PATH", "500 ms", False)
        return
    with serving() as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for preset in PRESETS:
            mine, theirs = _taps(browser.new_page(), address, preset)
            yield _row(f"tap to {preset} chance of winning", [win for _, win in mine + theirs], 500)
            if preset == "classic":
                yield _row("tap to heatmap with both boards", [heatmap for heatmap, _ in mine], 100)


def _row(what, times, target):
    median, high = np.percentile(times, [50, 95])
    measured = f"{high:.0f} ms (median {median:.0f})"
    return Row(f"{what}, 95% of {len(times)}", measured, f"{target} ms", high <= target)


def _taps(page, address, preset):
    """The times of my taps and of theirs, following the advisor through a whole game against `density`."""
    session, times = Session.start(place(preset, seed=1), seed=1), ([], [])
    game = session.game
    page.goto(f"{address}#/advisor?{urlencode({'rules': preset, 'mine': game.fleets[0]})}")
    page.wait_for_selector(".forecast[aria-busy=false]", timeout=600_000)
    while not session.over:
        if game.mover:
            cell = game.rules.cell_name(session.reply().cells[0])
            times[1].append(page.evaluate(_TAP, [f'[aria-label="Your board"] [data-cell="{cell}"]', ""]))
        else:
            cell = page.locator('[data-ring="aim"]').get_attribute("data-cell")
            [shot] = session.fire([cell]).shots
            # A sinking that could be several ships takes a second tap, and the clock starts there.
            taps = [f'button[value="{shot.result}"]', ""], [".choices button", shot.name]
            times[0].append(page.evaluate(_TAP, taps[0]) or page.evaluate(_TAP, taps[1]))
    page.close()
    return times
