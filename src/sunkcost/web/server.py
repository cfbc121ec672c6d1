"""Running the app: take the port, answer at once, and make the kernels ready meanwhile."""

import socket
import sys
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from threading import Thread

from sunkcost import compiling
from sunkcost.errors import InputError, within
from sunkcost.web.routes import COMPILING

LOOPBACK = "127.0.0.1"
EVERYWHERE = {"0.0.0.0": LOOPBACK, "::": "::1"}
"""The hosts that stand for every address, each with one for this machine's own browser."""
_CONNECTIONS = 256
_SWITCH_SECONDS = 0.0002
"""A request gives up the GIL at each kernel, and by default waits 5 ms to get it back from a busy thread."""


def serve(
    host: str = LOOPBACK,
    port: int = 8000,
    *,
    also_on: Collection[str] = (),
    allow_hosts: Collection[str] = (),
    ready: Callable[[str], None] = print,
) -> None:
    """Serve until interrupted. Port 0 takes any free port; `ready` is given the address on `host`."""
    with ExitStack() as stack:
        listeners = [stack.enter_context(_listen(host, port))]
        port = listeners[0].getsockname()[1]
        listeners += [stack.enter_context(_listen(other, port)) for other in also_on]
        COMPILING[:] = compiling.missing()
        Thread(target=_warm_up, daemon=True).start()
        # Compiling has begun before the slow imports.
        import uvicorn

        from sunkcost.web.app import create_app

        name = socket.gethostname()
        app = create_app(hosts=[host, *also_on, name, f"{name}.local", *allow_hosts])
        config = uvicorn.Config(app, log_level="warning", limit_concurrency=_CONNECTIONS, ws="none")
        ready(url(EVERYWHERE.get(host, host), port))
        sys.setswitchinterval(_SWITCH_SECONDS)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run(listeners)


def url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def _listen(host: str, port: int) -> socket.socket:
    within("port", port, 0, 65535)
    if not host.strip():
        raise InputError("the host is empty: give an address, such as 127.0.0.1")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    # An answer is written as headers and then a body, and the second must not wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _warm_up() -> None:
    """Compile the classic Advisor's parts, and only then the rest. Loading each spares a request the wait."""
    for parts in (compiling.FIRST_ADVICE, compiling.PARTS):
        for part in compiling.compile_each([part for part in parts if part in COMPILING]):
            try:
                compiling.PARTS[part]()
            finally:
                COMPILING.remove(part)
    for load in compiling.PARTS.values():
        load()
