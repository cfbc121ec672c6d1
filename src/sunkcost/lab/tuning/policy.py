"""`sunkcost tune-policy`: tuning the champion's quick policy for one rule set, and then its network."""

from pathlib import Path

from sunkcost.agents.policy import Policy, hunts_on_lattice, policy_name
from sunkcost.errors import InputError, within
from sunkcost.game import Rules, volley_size
from sunkcost.inference.possible import check_fits
from sunkcost.lab.training import require
from sunkcost.lab.training.checkpoint import Checkpoint, Record, finish, partial_path
from sunkcost.lab.tuning.margins import tune_margins
from sunkcost.support.files import check_writable
from sunkcost.support.folders import data_folder
from sunkcost.support.progress import Progress

ROUND = 5000
"""The games between two checkpoints."""
_POSITIONS = 400


class _Run(Checkpoint):
    numbers: dict[str, float] | None = None
    done: int = 0
    state: str = ""


def tune_policy(
    rules: str | Path | Rules = "classic",
    *,
    out: str | Path | None = None,
    habits: bool = False,
    games: int = 100_000,
    seed: int = 0,
    progress: Progress | None = None,
) -> Record:
    """Write a policy into the folder `out`, or by default where it is then used. The same call resumes.

    With `habits` it is a second network, which refines the first under every belief but the uniform one.
    """
    rules = Rules.load(rules)
    check_fits(rules)
    within("games", games, 1, 10**8)
    # The network learns to save single shots, which under other rules is not the goal.
    has_network = volley_size(rules) == 1 and not rules.limit
    if has_network:
        require("train", "torch")
    elif habits:
        raise InputError(
            "only a network is tuned for habits, and the champion has none for volleys or a limit"
        )
    path = Path(data_folder("models") if out is None else out, policy_name(rules, habits))
    check_writable(path, updates=True)
    if path.with_suffix(".partial").is_file():  # A stopped run may also have this name.
        path.with_suffix(".partial").replace(partial_path(path))
    run = _Run.open(path, {"games": games, "seed": seed})
    if run.numbers is None:
        margins = (
            {} if habits or hunts_on_lattice(rules) else tune_margins(rules, min(games, _POSITIONS), seed)
        )
        run.numbers = Policy.untuned(rules).numbers | margins
        run.save(path)
    policy = Policy(run.numbers, habits=habits)
    if has_network:
        from sunkcost.lab.training.policy_fit import PolicyTrainer

        trainer = PolicyTrainer(rules, policy, seed, run.state)
        while run.done < games:
            some = range(run.done, min(run.done + ROUND, games))
            run.state, run.done = trainer.learn(some, games), some.stop
            run.save(path)
            if progress:
                progress(run.done, games)
        policy = trainer.policy()
    finish(path, policy.stored(rules, settings=run.settings).model_dump())
    return {"policy": str(path), **run.settings, "numbers": policy.numbers, "network": has_network}
