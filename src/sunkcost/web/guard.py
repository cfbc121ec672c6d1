"""What every request must pass before a route sees it, and the headers on every answer."""

import json
from collections.abc import Collection
from ipaddress import ip_address

from fastapi import HTTPException, Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sunkcost.errors import quoted
from sunkcost.support.files import MEGABYTE

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Modules of two releases must not meet, so a browser asks before it uses its copy.
    "Cache-Control": "no-cache",
}
_TOO_LARGE = "the request is larger than the limit of 1 MB"


def refusal(status: int, cause: str, **more: object) -> Response:
    return Response(json.dumps({"detail": cause, **more}), status, media_type="application/json")


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str] = ()) -> None:
        self.app, self.hosts = app, {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received = 0

        async def receive_bounded() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MEGABYTE:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._refuse(scope["method"], scope["path"], Headers(scope=scope)) or self.app
        await answer(scope, receive_bounded, send_with_headers)

    def _refuse(self, method: str, path: str, headers: Headers) -> Response | None:
        host = headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # Another site can point a name of its own at this address, and would then count as the same origin.
        if name not in self.hosts and not _is_address(name):
            return refusal(403, f"this server does not answer to {quoted(name)}: start it with --allow-host")
        if not path.startswith("/api/"):
            return None
        origin = headers.get("origin", f"//{host}").lower().partition("//")[2]
        if origin != host or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return refusal(403, "a page of another site may not use this API")
        has_body = headers.get("content-length", "0") != "0" or "transfer-encoding" in headers
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if method == "POST" and has_body and kind != "application/json":
            return refusal(415, "send JSON, with the header Content-Type: application/json")
        return None


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
