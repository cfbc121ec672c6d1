"""The page that needs no server, in real Chromium: its size, its start, its advice and its memory."""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.speed import Row
from sunkcost import Referee, Rules, place
from sunkcost.game import PRESETS
from sunkcost.kernels.core.cache import cache_folder
from sunkcost.web.routes.table import ask
from tests.hosting import SITE, hosted

STARTS = 3
# Pyodide and NumPy as they are published. The page's own copies have bytecode, and start sooner.
_BARE = """import { loadPyodide } from "./pyodide.mjs";
const numpy = fetch("numpy.zip").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide();
pyodide.unpackArchive(await numpy, "zip");
pyodide.runPython("import numpy");
postMessage("ready");"""
_BARE_START = """() => new Promise((resolve) => {
    new Worker("bare/worker.js", { type: "module" }).onmessage = () => resolve(performance.now());
})"""
_FIRST_ADVICE = "() => document.querySelector('[data-ring=aim]') && performance.now()"
_ASK = """async ([route, body]) => {
    const began = performance.now();
    await sunkcost.ask(route, JSON.parse(body));
    return performance.now() - began;
}"""


def run():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch, "games", "sunkcost")
        subprocess.run([sys.executable, SITE / "build.py", folder], check=True, stdout=sys.stderr)
        files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
        size, plain = sum(len(gzip.compress(file, 6)) for file in files) / 1e6, sum(map(len, files)) / 1e6
        yield Row("download, with gzip", f"{size:.1f} MB ({plain:.1f} without)", "25 MB", size <= 25)

        _add_bare_pyodide(folder / "bare")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        with hosted(folder) as host:
            bare, ours = map(min, zip(*(_starts(browser, host.address) for _ in range(STARTS)), strict=True))
            measured = f"{ours / bare:.2f} times ({ours / 1000:.1f} s, {bare / 1000:.1f} s)"
            yield Row("first advice, against bare Pyodide and NumPy", measured, "3 times", ours <= 3 * bare)

            page = browser.new_page()
            page.goto(f"{host.address}#/review")
            times = [(_in_page(page, "advise", body), _natively(body)) for body in _game("classic")][1:]
            ours, native = map(median, zip(*times, strict=True))
            measured = f"{ours / native:.2f} times ({ours:.0f} ms, {native:.0f} ms)"
            what = f"later advice, against native, median of {len(times)}"
            yield Row(what, measured, "3 times", ours <= 3 * native)

            # A heap never shrinks, so each figure is also the most for all the presets before it.
            for preset in PRESETS:
                for number, body in enumerate(_game(preset, "density")[::8]):
                    _in_page(page, "advise", body | ({"prior": "uniform"} if number % 2 else {}))
                _in_page(page, "advise", {"rules": preset, "prior": "uniform"})
                heap = page.evaluate("() => sunkcost.heap") / 1e6
                yield Row(f"heap after {preset}", f"{heap:.0f} MB", "300 MB", heap <= 300)


def _add_bare_pyodide(folder):
    fetched = cache_folder() / "site"
    shutil.copytree(next(fetched.glob("fetch_pyodide-*")), folder)
    with tempfile.TemporaryDirectory() as scratch:
        numpy = next(fetched.glob("fetch_libraries-*")) / "numpy"
        shutil.copytree(numpy, Path(scratch, "numpy"), ignore=shutil.ignore_patterns("tests"))
        shutil.make_archive(folder / "numpy", "zip", scratch)
    (folder / "worker.js").write_text(_BARE)
    (folder.parent / "bare.html").write_text("<!doctype html>")


def _starts(browser, address):
    """Milliseconds, each in a browser with nothing stored."""
    with browser.new_page() as page:
        page.goto(f"{address}bare.html")
        bare = page.evaluate(_BARE_START)
    with browser.new_page() as page:
        page.goto(address)
        return bare, page.wait_for_function(_FIRST_ADVICE, polling=20, timeout=0).json_value()


def _game(preset, agent=None):
    """The request before each turn of an agent's game. The timed requests have a seed that these have not."""
    referee, bodies = Referee(place(Rules.load(preset), seed=0)), []
    while referee.afloat and len(referee.position.shots) < (referee.fleet.rules.limit or 100):
        bodies.append({"rules": preset, "position": str(referee.position)})
        for cell in ask("choose", {**bodies[-1], "agent": agent, "seed": 1})["shots"]:
            if referee.afloat:
                referee.fire(cell)
    return bodies


def _in_page(page, route, body):
    return page.evaluate(_ASK, [route, json.dumps(body)])


def _natively(body):
    began = time.perf_counter()
    ask("advise", body)
    return 1000 * (time.perf_counter() - began)
