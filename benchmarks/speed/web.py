"""The web app: from a tap to its heatmap in real Chromium, and 20 clients at once."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.speed import Row
from sunkcost import Referee, place

GAMES, CLIENTS, TURNS = 2, 20, 5

# Presses a button. Gives the milliseconds until the new odds are laid out, or null if asked which ship.
_TAP = """(label) => new Promise((resolve) => {
    const board = document.querySelector(".board"), began = performance.now();
    const shots = () => board.querySelectorAll("[data-result]").length, before = shots();
    const observer = new MutationObserver(() => {
        const asked = label === "sunk" && document.querySelector(".choices:not([hidden])");
        if (!asked && (board.ariaBusy !== "false" || shots() === before)) return;
        observer.disconnect();
        board.getBoundingClientRect();
        resolve(asked ? null : performance.now() - began);
    });
    observer.observe(board, { attributeFilter: ["aria-busy"] });
    const buttons = [...document.querySelectorAll(".call button")];
    buttons.find((each) => each.textContent.toLowerCase().startsWith(label)).click();
})"""


def run():
    with serving() as (address, _):
        if chromium := shutil.which("chromium"):
            times = _taps(address, chromium)
            median, high = np.percentile(times, [50, 95])
            measured = f"{high:.0f} ms (median {median:.0f})"
            yield Row(f"tap to classic heatmap, 95% of {len(times)} taps", measured, "100 ms", high <= 100)
        else:
            yield Row("tap to classic heatmap", "no chromium on PATH", "100 ms", False)
        began = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as pool:
            codes = [code for each in pool.map(_client, [address] * CLIENTS, range(CLIENTS)) for code in each]
        errors, rate = sum(code >= 400 for code in codes), len(codes) / (time.perf_counter() - began)
        what = f"{CLIENTS} clients at once, {len(codes)} requests"
        yield Row(what, f"{errors} errors, {rate:.0f} a second", "no errors", errors == 0)


def until_idle(server):
    """The seconds until the server stops using the processor."""
    process, began = psutil.Process(server.pid), time.perf_counter()
    while True:
        waited = time.perf_counter() - began
        if process.cpu_percent(0.5) < 5:
            return waited


@contextmanager
def serving():
    """A server's address and process."""
    command = [sys.executable, "-m", "sunkcost", "serve", "--port", "0"]
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"SUNKCOST_GAMES": folder, "SUNKCOST_PROFILES": folder}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield re.search(r"http\S+", server.stdout.readline())[0], server
            finally:
                server.terminate()


def _taps(address, chromium):
    """Follow the advisor through whole games, from the server's very first request."""
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for seed in range(GAMES):
            page, referee = browser.new_page(), Referee(place(seed=seed))
            page.goto(address)
            while referee.afloat:
                shot = referee.fire(page.locator('[data-ring="aim"]').get_attribute("data-cell"))
                # A sinking that could be several ships takes a second tap, and the clock starts there.
                times.append(page.evaluate(_TAP, shot.result) or page.evaluate(_TAP, shot.name))
            page.close()
    return times


def _client(address, seed):
    """The statuses from the openings of an advised game and a played one."""
    codes, referee = [], Referee(place(seed=seed))
    with httpx.Client(base_url=f"{address}api/", timeout=120, trust_env=False) as client:

        def post(route, **body):
            answer = client.post(route, json=body)
            codes.append(answer.status_code)
            return answer.json()

        game = post("games", fleet=str(referee.fleet), level="exact")["id"]
        for _ in range(TURNS):
            post("odds", position=str(referee.position))
            cells = post("choose", position=str(referee.position))["shots"]
            referee.fire(cells[0])
            post(f"games/{game}/shots", cells=cells)
            post(f"games/{game}/reply")
    return codes
