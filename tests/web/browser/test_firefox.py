"""The core path in the system's own Firefox, with real clicks and keys.

Playwright drives only its own build, so this speaks Firefox's Marionette protocol: JSON after its length.
"""

import json
import shutil
import socket
import subprocess
import time
from urllib.parse import urlencode

import pytest
from pages import PATIENCE, SMALL

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "dom.ipc.processPrelaunch.enabled": False}


def eventually(found, what):
    deadline = time.monotonic() + PATIENCE / 1000
    while not (value := found()):
        assert time.monotonic() < deadline, f"never came: {what}"
        time.sleep(0.05)
    return value


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._read()
        self.send("NewSession")

    def _read(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._read()
        assert not error, error
        return result.get("value")

    def find(self, selector, text=""):
        """The id of the first such element, once one is on show and enabled."""
        script = """return [...document.querySelectorAll(arguments[0])].find((each) =>
            each.checkVisibility() && !each.ariaDisabled && each.textContent.includes(arguments[1]))"""
        found = eventually(
            lambda: self.send("ExecuteScript", script=script, args=[selector, text]), text or selector
        )
        return next(iter(found.values()))

    def click(self, selector, text=""):
        self.send("ElementClick", id=self.find(selector, text))


@pytest.fixture
def firefox(tmp_path):
    if not FIREFOX:
        pytest.skip("needs firefox on PATH")
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (tmp_path / "user.js").write_text("".join(lines))
    command, note = (
        [FIREFOX, "--headless", "--marionette", "--profile", tmp_path],
        tmp_path / "MarionetteActivePort",
    )
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = eventually(lambda: note.exists() and note.read_text(), "Firefox's port")
            with socket.create_connection(("127.0.0.1", int(port)), PATIENCE / 1000) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()


def test_advise_record_review_and_play(firefox, either_address):
    firefox.send("Navigate", url=f"{either_address}#/advisor?{urlencode(SMALL)}")
    firefox.click("button", "My fleet")
    firefox.click("button", "Use this fleet")
    firefox.find(".figures", "% to win")
    firefox.click(".call button", "Hit")
    firefox.find(".race h2", "Their turn")
    firefox.click('[aria-label="Your board"] [data-cell="C3"]')
    firefox.find(".race .news", "They fired C3")
    firefox.find(".why table")
    firefox.send("ElementSendKeys", id=firefox.find(".call button", "Hit"), text="m")
    firefox.find(".entries li:first-child", "miss")
    firefox.find(".ours li:nth-child(2)", "hit")

    firefox.click("button", "Record")
    firefox.send("ElementSendKeys", id=firefox.find("dialog input"), text="Ann")
    firefox.click("dialog button", "Record")
    firefox.find("#toast", "The profile Ann holds 1 game")
    firefox.click("button", "Review")
    firefox.find(".verdict", "Shot 1 of 2")
    firefox.find(".wins [aria-busy=false] > div")

    firefox.send("Navigate", url=f"{either_address}#/play?{urlencode(SMALL)}")
    firefox.click("button", "Start the game")
    firefox.click('.pair [aria-busy=false] [data-cell="C3"]')
    firefox.find(".status", "You: C3")
    firefox.find(".status", "Engine: ")
