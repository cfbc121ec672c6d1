"""Options that several commands share."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any, TypedDict

from typer import Argument, Option

from sunkcost.errors import InputError
from sunkcost.game import FEEDBACK, PRESETS, TOUCH, TURNS, Rules


def _drawable(path: Path | None) -> Path | None:
    if path:
        from sunkcost.plots import check_path

        check_path(path)
    return path


Agents = Annotated[
    list[str], Argument(help='Such as density, bot.py, "exec:node bot.js", NAME=SPEC, or a folder of bots.')
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Games = Annotated[int, Option(help="How many games in all.")]
Workers = Annotated[int | None, Option(help="Processes to use. [default: one a core]")]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers, not on this machine.")
]
MoveTime = Annotated[
    float | None, Option(help="Seconds that a bot has for each answer. [default: 5; no limit for a class]")
]
Store = Annotated[
    Path | None, Option(help="Keep every game in this file. The same command resumes a run that stopped.")
]
Csv = Annotated[Path | None, Option(help="Also write every game to this CSV file.")]
Match = Annotated[int, Option(help="Players keep what they learn for this many games.")]
NoReveal = Annotated[bool, Option("--no-reveal", help="The loser of a duel is not shown the winner's fleet.")]
HIDERS = "Who hides the fleets: pool, hide.py:Class, or see `sunkcost agents`. Repeat it, or use +, to mix."
PlacerSpec = Annotated[list[str] | None, Option("--placer", help=HIDERS)]
Fleets = Annotated[Path | None, Option(help="A file of fleets, as lines or grids, played in order.")]
Signs = Annotated[str | None, Option(help='A grid\'s own signs, such as "unshot=~ miss=! hit=* sunk=D".')]
Plot = Annotated[
    Path | None, Option(help="Also draw a chart, to a .png, .svg or .pdf file.", callback=_drawable)
]
Prior = Annotated[
    str | None, Option(help="Who hid the fleet: uniform for a random placer. [default: stranger]")
]
Profile = Annotated[str | None, Option(help="Use what is known of this opponent's habits.")]
Against = Annotated[str | None, Option(help="An agent that the opponent shoots like. [default: person]")]
Pool = int | str | None
GivenRules = dict[str, Any]
"""The rule options that were typed, as arguments of `Rules.load`."""
_PRESETS = ", ".join(PRESETS).replace("classic", "classic (the default)")


def call(function: Callable[..., Any], values: dict[str, Any], **changed: object) -> Any:
    """Call the library with a command's values, since its keywords have the names of the flags."""
    keywords = inspect.signature(function).parameters
    return function(**{name: value for name, value in values.items() if name in keywords} | changed)


def mixed(placers: list[str] | None) -> str | None:
    """The spec that a repeated `--placer` stands for."""
    return "+".join(placers) if placers else None


def _pool_options(workers: Workers = None, cluster: Cluster = None) -> Pool:
    if workers is not None and cluster is not None:
        raise InputError("give --workers or --cluster, not both")
    return workers if cluster is None else cluster


def _rule_options(
    rules: Annotated[str | None, Option(help=f"A .toml file, or one of: {_PRESETS}.")] = None,
    size: Annotated[str | None, Option(help="Letters by numbers, such as 10x10.")] = None,
    fleet: Annotated[str | None, Option(help='Lengths or pictures, such as "5, 4, hook XXX/X..".')] = None,
    touch: Annotated[str | None, Option(help=f"How ships may meet: {', '.join(TOUCH)}.")] = None,
    feedback: Annotated[str | None, Option(help=f"What is announced: {', '.join(FEEDBACK)}.")] = None,
    turns: Annotated[str | None, Option(help=f"Who shoots next: {', '.join(TURNS)}.")] = None,
    flip: Annotated[bool, Option("--flip", help="Shapes may be mirrored as well as turned.")] = False,
    blocked: Annotated[str | None, Option(metavar="CELLS", help='Islands, such as "C3 C4 G7".')] = None,
    limit: Annotated[str | None, Option(metavar="N", help="Sink the fleet within so many shots.")] = None,
    volley: Annotated[str | None, Option(metavar="N", help="Salvo, with so many shots every turn.")] = None,
    labels: Annotated[str | None, Option(help='The board\'s own labels, such as "A-J 0-9".')] = None,
) -> GivenRules:
    given = {"source": rules, "size": size, "fleet": fleet, "touch": touch, "feedback": feedback}
    more = {"turns": turns, "flip": flip or None, "blocked": blocked, "limit": limit, "volley": volley}
    return {name: value for name, value in {**given, **more, "labels": labels}.items() if value is not None}


@wraps(_rule_options)
def _rules(**typed: Any) -> Rules:
    return Rules.load(**_rule_options(**typed))


class Play(TypedDict):
    """The arguments that `bench`, `duel` and `tournament` share."""

    seed: int
    placer: str | None
    match: int
    move_time: float | None
    store: Path | None
    workers: Pool


def _play_options(
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    placer: PlacerSpec = None,
    match: Match = 1,
    move_time: MoveTime = None,
    store: Store = None,
) -> Play:
    where = _pool_options(workers, cluster)
    return Play(seed=seed, placer=mixed(placer), match=match, move_time=move_time, store=store, workers=where)


def _expand(name: str, options: Callable[..., object], command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's argument `name` with the parameters of `options`, which makes it from them."""
    added = inspect.signature(options).parameters
    kept = [each for each in inspect.signature(command).parameters.values() if each.name != name]

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        made = options(**{key: arguments.pop(key) for key in added})
        command(**{name: made}, **arguments)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*kept, *added.values())]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
    return wrapper


with_given_rules = partial(_expand, "given", _rule_options)
with_rules = partial(_expand, "rules", _rules)
with_pool = partial(_expand, "workers", _pool_options)
with_play = partial(_expand, "play", _play_options)
