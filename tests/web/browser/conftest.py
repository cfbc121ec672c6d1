"""The pages in real Chromium, against a server in this process. A console error fails its test."""

import shutil
import socket
import threading
from functools import cache

import pytest
import uvicorn
from hosting import build, hosted, need
from pages import DEVICES, PATIENCE
from playwright.sync_api import sync_playwright

from sunkcost.session.saved import games_folder
from sunkcost.web.app import create_app


@pytest.fixture(scope="module")
def playwright():
    """For one file only, since it keeps an event loop running in the tests' thread."""
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(playwright):
    need("chromium")
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])


@pytest.fixture
def games():
    return games_folder() / "web"


@pytest.fixture(scope="module")
def address():
    server = uvicorn.Server(uvicorn.Config(create_app(), log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of the page that needs no server."""
    return build(tmp_path_factory.mktemp("host") / "games" / "sunkcost")


@pytest.fixture
def host(site):
    with hosted(site) as host:
        yield host


@pytest.fixture(params=["server", "static"])
def either_address(request):
    served = request.param == "server"
    return request.getfixturevalue("address") if served else request.getfixturevalue("host").address


@pytest.fixture(scope="module")
def devices(browser, address):
    """One page for each device, since a new one costs a process. `page.errors` gathers its console errors."""

    @cache
    def device(name):
        page = browser.new_page(base_url=address, reduced_motion="reduce", **DEVICES[name])
        page.set_default_timeout(PATIENCE)
        # The page's pauses are for people's eyes.
        page.add_init_script("{ const later = setTimeout; setTimeout = (call, ms) => later(call, ms / 10); }")
        page.errors = []

        def note(message):
            refused = "/api/" in message.location["url"] and "status of 500" not in message.text
            if message.type == "error" and not refused:
                page.errors.append(message.text)

        page.on("console", note)
        page.on("pageerror", lambda error: page.errors.append(error.stack))
        return page

    return device


@pytest.fixture
def page(request, devices):
    page = devices(getattr(request, "param", "desktop"))
    page.errors.clear()
    yield page
    width = page.evaluate("() => document.documentElement.scrollWidth")
    page.evaluate("() => { localStorage.clear(); Storage.prototype.setItem = () => {}; }")
    page.unroute_all(behavior="ignoreErrors")
    page.goto("about:blank")
    assert page.errors == []
    assert width <= page.viewport_size["width"]
