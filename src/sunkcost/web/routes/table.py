"""Every route. To add one, write a function of one `Body` and give it a line in `ROUTES`."""

from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

from pydantic import ValidationError

from sunkcost.errors import InputError, quoted
from sunkcost.session.tally import Json
from sunkcost.web.routes import analysis, boards, games
from sunkcost.web.routes.bodies import Body


class Work(Enum):
    READ = "a position or a stored game is read back"
    ODDS = "one position's odds"
    SEARCH = "an agent thinks, for up to about a second"


class Route(NamedTuple):
    answer: Callable[[Any], Json]
    """Its docstring is the route's description."""
    work: Work | None
    """None if it needs no kernel, and so never waits."""
    method: str = "POST"
    status: int = 200

    @property
    def body(self) -> type[Body]:
        kind: type[Body] = self.answer.__annotations__["body"]
        return kind


ROUTES = {
    "advise": Route(analysis.advise, Work.SEARCH),
    "odds": Route(analysis.odds, Work.ODDS),
    "choose": Route(analysis.choose, Work.SEARCH),
    "explain": Route(analysis.explain, Work.SEARCH),
    "review": Route(analysis.review, Work.SEARCH),
    "position": Route(boards.position, Work.READ),
    "answers": Route(boards.answers, Work.READ),
    "win": Route(boards.win, Work.SEARCH),
    "swing": Route(boards.swing, Work.SEARCH),
    "record": Route(boards.record, Work.SEARCH),
    "unrecord": Route(boards.unrecord, Work.READ),
    "place": Route(games.place, Work.SEARCH),
    "agents": Route(games.agents, Work.SEARCH),
    "watch": Route(games.watch, Work.SEARCH),
    "games": Route(games.new_game, Work.SEARCH, status=201),
    "games/{game}": Route(games.show, Work.READ, "GET"),
    "games/{game}/shots": Route(games.fire, Work.READ),
    "games/{game}/reply": Route(games.reply, Work.SEARCH),
    "games/{game}/resign": Route(games.resign, Work.READ),
    "games/{game}/thoughts": Route(games.thoughts, Work.SEARCH, "GET"),
    "options": Route(analysis.options, None, "GET"),
    "status": Route(analysis.status, None, "GET"),
}


def ask(path: str, sent: object = None) -> Json:
    """The answer of `/api/PATH` to a body. For an `InputError`, the answer is its `refusal`."""
    route, body = read(path, sent)
    return route.answer(body)


def read(path: str, sent: object) -> tuple[Route, Body]:
    """The route and its checked body, which takes in the game that the path names."""
    parts, sent = path.split("/"), {} if sent is None else sent
    if not isinstance(sent, dict):
        raise InputError("the body must be a JSON object", "bad-body", key=None)
    if parts[0] == "games" and parts[1:]:
        sent, parts[1] = {**sent, "game": parts[1]}, "{game}"
    route = ROUTES.get("/".join(parts))
    if not route:
        raise InputError(f"there is no route {quoted(path)}", "not-found")
    try:
        return route, route.body.model_validate(sent)
    except ValidationError as error:
        first = error.errors()[0]
        key = first["loc"][0] if first["loc"] else None
        fault = "must be the name of a preset, or an object" if key == "rules" else first["msg"].lower()
        raise InputError(f"{quoted(key or 'a key')}: {fault}", "bad-body", key=key) from None


def refusal(error: InputError) -> tuple[int, Json]:
    """The status and the answer. The error's tip is for the command line."""
    status = 404 if error.code == "not-found" else 422
    return status, {**error.fields, "detail": error.cause, "code": error.code}
