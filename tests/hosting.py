"""Building the page that needs no server, and serving it as a plain host would."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

SITE = Path(__file__).parents[1] / "site"


def need(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {missing} on PATH")


def build(folder):
    need("node", "npm", "wasm-ld")
    done = subprocess.run([sys.executable, SITE / "build.py", folder], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder


class _Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        self.server.asked.append(self.path)
        if self.path.endswith((".zip", ".wasm")):
            self.server.flowing.wait()
        return self.send_error(503) if self.server.down else super().send_head()

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder):
    """A host with the page at `address`, two folders down. Its large files wait unless it is `flowing`."""
    handler = partial(_Handler, directory=folder.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler, bind_and_activate=False) as host:
        host.request_queue_size = 100
        host.server_bind(), host.server_activate()
        host.address = f"http://127.0.0.1:{host.server_port}/{folder.parent.name}/{folder.name}/"
        host.asked, host.flowing, host.down = [], threading.Event(), False
        host.flowing.set()
        threading.Thread(target=host.serve_forever, args=[0.05]).start()
        try:
            yield host
        finally:
            host.flowing.set()
            host.shutdown()
