"""The ASGI application: the table of routes behind its guard and its queues, and the pages."""

import asyncio
import json
import mimetypes
from collections.abc import Collection
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Template
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sunkcost.errors import InputError
from sunkcost.web.guard import Guard, read_json, refused
from sunkcost.web.queues import Queue, queue_for
from sunkcost.web.routes.table import ROUTES, Route, Work, read, refusal

_FOLDER = Path(__file__).parent
_REFUSED = {"description": "Refused. `detail` gives the cause to people, and `code` to programs."}


def create_app(*, hosts: Collection[str] = ()) -> FastAPI:
    """The ASGI app. It answers to IP addresses, `localhost` and `hosts`."""
    # FastAPI's own pages load their scripts from elsewhere, so /docs is one of ours.
    app = FastAPI(title="sunkcost", version=version("sunkcost"), docs_url=None, redoc_url=None)
    app.state.queues = {(work, costly): Queue(costly) for work in Work for costly in (False, True)}
    app.state.games_in_hand = WeakValueDictionary[str, asyncio.Lock]()
    app.add_middleware(Guard, hosts=hosts)
    for path, route in ROUTES.items():
        app.add_api_route(f"/api/{path}", _answer, methods=[route.method], **_described(path, route))
    # The Windows registry may say that scripts are plain text, which no browser runs as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_FOLDER / "static"))
    app.add_route("/", lambda _: FileResponse(_FOLDER / "static/index.html"), include_in_schema=False)
    docs = Template((_FOLDER / "docs.html").read_text("utf-8"), autoescape=True)
    app.add_route("/docs", lambda _: HTMLResponse(docs.render(app.openapi())), include_in_schema=False)
    app.exception_handler(InputError)(lambda _, error: _json(*refusal(error)))
    app.exception_handler(HTTPException)(lambda _, error: refused(error))
    app.exception_handler(ClientDisconnect)(lambda *_: Response(status_code=408))
    return app


async def _answer(request: Request) -> Response:
    (sent, size), state = await read_json(request), request.app.state
    route, body = read(request.scope["path"].partition("/api/")[2], sent)
    queue = route.work and state.queues[await run_in_threadpool(queue_for, route.work, body, size)]
    # A stored game takes one move at a time.
    moved = route.method == "POST" and request.path_params.get("game")
    alone = state.games_in_hand.setdefault(moved, asyncio.Lock()) if moved else nullcontext()
    async with queue.turn(request) if queue else nullcontext(), alone:
        return _json(route.status, await run_in_threadpool(route.answer, body))


def _json(status: int, answer: object) -> Response:
    return Response(json.dumps(answer, separators=(",", ":")), status, media_type="application/json")


def _described(path: str, route: Route) -> dict[str, Any]:
    """For /openapi.json, which FastAPI cannot fill in from a handler that serves every route."""
    schema, extra = route.body.model_json_schema(), dict[str, Any](responses={"4XX": _REFUSED})
    if schema["properties"]:
        content = {"application/json": {"schema": schema, "example": route.body.example()}}
        extra["requestBody"] = {"content": content}
    if "{game}" in path:
        extra["parameters"] = [{"name": "game", "in": "path", "required": True, "schema": {"type": "string"}}]
    about = {"name": route.answer.__name__, "description": route.answer.__doc__}
    return {**about, "status_code": route.status, "openapi_extra": extra}
