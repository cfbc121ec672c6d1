"""Commands that train and tune agents."""

import sys
from pathlib import Path
from statistics import median
from typing import Annotated, Any

from typer import Option

import sunkcost
from sunkcost.cli import options as o
from sunkcost.cli.output import answer, progress_bar, table
from sunkcost.game import Rules

_SOURCES = "density, cnn, montecarlo, infogain, hunt or mine.py:Class"
_START = "A model to train further. [default: for a habit, the shipped one]"
Folder = Annotated[Path | None, Option(help="A folder for it. [default: where it is then used]")]
WeightsOut = Annotated[Path, Option(help="The weights to write.")]


@o.with_rules
def train(
    rules: Rules,
    out: Annotated[Path, Option(help="The model to write.")] = Path("cnn.onnx"),
    placer: o.PlacerSpec = None,
    fleets: Annotated[Path | None, Option(help="A file of fleets to learn from, one a line.")] = None,
    epochs: Annotated[int, Option(help="Rounds of playing and learning.")] = 30,
    games: Annotated[int, Option(help="New games in each epoch.")] = 300,
    start: Annotated[Path | None, Option(help=_START)] = None,
    fresh: Annotated[bool, Option("--fresh", help="Start from a new network, not the shipped one.")] = False,
    seed: o.Seed = 0,
    workers: o.Workers = None,
    json: o.Json = False,
) -> None:
    """Train the CNN, on uniform fleets or on an opponent's. The same command resumes a stopped run."""

    def say(entry: dict[str, Any]) -> None:
        learned = f"{entry['positions']:,} positions, loss {entry['loss']:.4f}, " if entry["epoch"] else ""
        checked = f"validation loss {entry['validation_loss']:.5f}"
        print(f"Epoch {entry['epoch']} of {epochs}: {learned}{checked}", file=sys.stderr)

    card = o.call(sunkcost.train, locals(), placer=o.mixed(placer), on_epoch=say)
    first, best = (card["history"][epoch]["validation_loss"] for epoch in (0, card["best_epoch"]))
    if card["improved"]:
        kept = f"Kept epoch {card['best_epoch']}, whose validation loss is {best:.5f}, down from {first:.5f}."
    else:
        kept = (
            f"Training could not improve on its start: no epoch had a validation loss below {first:.5f}. "
            f"{out} holds the network that it began with. More games or fleets may help."
        )
    trained = f"Trained on {card['positions']:,} positions. {kept}"
    answer(json, {"model": str(out), **card}, trained, f"Play it as cnn:model={out} or ensemble:model={out}")


@o.with_rules
@o.with_pool
def train_forecast(
    rules: Rules,
    workers: o.Pool,
    out: Folder = None,
    habits: Annotated[bool, Option("--habits", help="For opponents who do not hide at random.")] = False,
    games: o.Games = 20_000,
    epochs: Annotated[int, Option(help="Passes over those games.")] = 30,
    seed: o.Seed = 0,
    json: o.Json = False,
) -> None:
    """Learn to estimate the shots left under a rule set, for advice, reviews and adjusted means.

    The same command resumes a stopped run.
    """
    with progress_bar("Training") as progress:
        notes = o.call(sunkcost.train_forecast, locals(), progress=progress)
    answer(json, notes, f"Wrote {notes['model']}. Its error for one move is {notes['error']:.2f} shots.")


@o.with_rules
@o.with_pool
def tune(
    rules: Rules,
    workers: o.Pool,
    out: WeightsOut = Path("weights.json"),
    source: Annotated[list[str] | None, Option(help=f"{_SOURCES}; repeat it. [default: the start's]")] = None,
    start: Annotated[str | None, Option(help="A file of weights to beat. [default: the shipped]")] = None,
    opponent: Annotated[list[str] | None, Option(help="AGENT@PLACER; repeat it. [default: five]")] = None,
    placer: Annotated[list[str] | None, Option(help="Who hides for opponents that name no placer.")] = None,
    fitness: Annotated[str, Option(help="Rank by duels, or by mean shots.")] = "duels",
    population: Annotated[int, Option(help="Candidates in a generation.")] = 20,
    generations: Annotated[int, Option(help="How many generations.")] = 20,
    games: Annotated[int, Option(help="A candidate's fleets of each placer in a generation.")] = 200,
    model: Annotated[Path | None, Option(help="The CNN to blend. [default: the shipped one]")] = None,
    seed: o.Seed = 0,
    plot: Annotated[Path | None, Option(help="A .png, .svg or .pdf. [default: beside the weights]")] = None,
    json: o.Json = False,
) -> None:
    """Evolve a blend's weights with a genetic algorithm. The same command resumes a stopped run."""

    def say(entry: dict[str, Any]) -> None:
        scores, best = entry["fitness"], ", ".join(f"{name} {w:g}" for name, w in entry["best"].items())
        news = f"median fitness {median(scores):.2f}, best {max(scores):.2f} ({best})"
        print(f"Generation {entry['generation']} of {generations}: {news}", file=sys.stderr)

    sources, opponents = [name.strip() for each in source or () for name in each.split(",")], opponent
    with progress_bar("Playing") as progress:
        record = o.call(sunkcost.tune, locals(), placer=o.mixed(placer), progress=progress, on_generation=say)
    holdout, weights = record["holdout"], []
    for name, weight in record["weights"].items():
        without = _figure(record["without"][name], "mean", "", "+.2f") if weight else "not used"
        began, share = record["start"][name], record["shares"][name]
        weights.append((name, f"{began:g}", f"{weight:g}", f"{share:.1%}", without))
    duels = [
        (e["opponent"], _figure(e, "win_rate", "", ".1%"), _figure(e, "mean_shots_in_wins", "shots_", ".2f"))
        for e in holdout["opponents"]
    ]
    answer(
        json,
        record,
        f"On {holdout['games']:,} fresh fleets of each placer, with 95% intervals:\n",
        f"Winner - start: {_figure(record['against_start'], 'mean', '', '+.2f')} shots; below 0 is better.",
        "Not clearly ahead, so the start is kept.\n" if record["kept_start"] else "It replaces the start.\n",
        table(("source", "start", "weight", "effective share", "more shots without it"), weights),
        "",
        table(("opponent", "wins", "shots in won duels"), duels),
        f"\nFitness in duels, where higher is better: {_figure(holdout, 'fitness', '', '.2f')}",
        f"Gain over equal weights: {_figure(holdout, 'gain_over_equal', 'gain_', '+.2f')}",
        f"Play it as ensemble:weights={out}" + (f",model={model}" if model else ""),
    )


def _figure(entry: dict[str, Any], name: str, prefix: str, style: str) -> str:
    numbers = entry[name], *entry[f"{prefix}interval"]
    value, low, high = ("-" if x is None else format(x, style) for x in numbers)
    return f"{value} ({low} to {high})"


@o.with_rules
@o.with_pool
def tune_lattice(
    rules: Rules,
    workers: o.Pool,
    out: WeightsOut = Path("lattice.json"),
    steps: Annotated[int, Option(help="Each step plays 20,000 games.")] = 280,
    seed: o.Seed = 0,
    json: o.Json = False,
) -> None:
    """Tune the weights of `lattice` for a rule set. The same command resumes a stopped run."""
    with progress_bar("Tuning") as progress:
        result = o.call(sunkcost.tune_lattice, locals(), progress=progress)
    answer(json, result, f"Tuned on {result['games']:,} games. Play it as lattice:weights={out}")


@o.with_rules
def tune_policy(
    rules: Rules,
    out: Folder = None,
    games: o.Games = 100_000,
    seed: o.Seed = 0,
    json: o.Json = False,
) -> None:
    """Tune `champion` for a rule set. The same command resumes a stopped run."""
    with progress_bar("Tuning") as progress:
        notes = o.call(sunkcost.tune_policy, locals(), progress=progress)
    answer(json, notes, f"Wrote {notes['policy']}.")
