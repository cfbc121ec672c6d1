"""What every request must pass before a route sees it, and the headers on every answer."""

import json
from collections.abc import Collection
from ipaddress import ip_address

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sunkcost.errors import quoted
from sunkcost.support.files import MEGABYTE

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Modules of two releases must not meet, so a browser asks before it uses its copy.
    "Cache-Control": "no-cache",
}
_CODES = {403: "forbidden", 404: "not-found", 413: "too-large", 503: "busy"}


def refused(error: HTTPException) -> Response:
    code = _CODES.get(error.status_code, "bad-request")
    return JSONResponse({"detail": error.detail, "code": code}, error.status_code, error.headers)


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str] = ()) -> None:
        self.app, self.hosts = app, {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        cause = scope["type"] == "http" and self._objection(scope["path"], Headers(scope=scope))
        answer = refused(HTTPException(403, cause)) if cause else self.app
        await answer(scope, receive, send_with_headers)

    def _objection(self, path: str, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # Another site can point a name of its own at this address, and would then count as the same origin.
        if name not in self.hosts and not _is_address(name):
            return f"this server does not answer to {quoted(name)}: start it with --allow-host"
        origin = headers.get("origin", f"//{host}").lower().partition("//")[2]
        foreign = origin != host or headers.get("sec-fetch-site") in ("cross-site", "same-site")
        return "a page of another site may not use this API" if foreign and path.startswith("/api/") else None


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


async def read_json(request: Request) -> tuple[object, int]:
    """The body, which is None if there is none, and its size."""
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > MEGABYTE:
            raise HTTPException(413, "the request is larger than the limit of 1 MB")
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if content and media_type != "application/json":
        raise HTTPException(415, "send JSON, with the header Content-Type: application/json")
    try:
        return json.loads(content or "null"), len(content)
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"the body is not JSON: {error}") from None
