"""The process of one submission: it loads the bot's class, and serves it over the protocol."""

import faulthandler
import inspect
import os
import random
import resource
import signal
import sys
from functools import partial
from pathlib import Path

from sunkcost.bots.player import ClassPlayer, Fault
from sunkcost.bots.protocol import Server
from sunkcost.errors import InputError
from sunkcost.support.classes import load_class
from sunkcost.support.submissions import bot_file

MEMORY = 1 << 30


class _Server(Server):
    """An `error` is the bot's fault, worded to follow its name. Its own name is its file."""

    def __init__(self, submission: Path) -> None:
        self._submission = submission

    def answer(self, line: str) -> str:
        word, _, seed = line.partition(" ")
        if word == "newgame":
            random.seed(int(seed))  # Many a bot uses this generator, and not the one that it is given.
        try:
            if word == "hello":
                self._load()
            return super().answer(line)
        except InputError as error:
            return f"error did not load: {' '.join(error.cause.removeprefix('cannot load ').split())}"
        except Fault as fault:
            assert self.match and isinstance(self.match.player, ClassPlayer)
            reason, transcript = self.match.player.give_up(fault)
            print(transcript, file=sys.stderr)
            # An illegal answer has no traceback, but the method that gave it has the command's name.
            method = inspect.unwrap(getattr(self._cls, word, len))
            if not fault.__cause__ and inspect.isfunction(method):
                reason += f" ({method.__code__.co_filename}, line {method.__code__.co_firstlineno})"
            return f"error {reason}"

    def _load(self) -> None:
        file = bot_file(self._submission)
        os.chdir(file.parent)
        if self._submission.is_dir():
            sys.path.append(str(self._submission))
        self._cls = load_class(file, "")
        self.name, self.seat = str(file), partial(ClassPlayer, cls=self._cls)
        if any(base.__module__.startswith("sunkcost.") for base in self._cls.__mro__):
            from sunkcost.bots.server import served

            self.seat = served(self._cls).seat


def main(submission: Path) -> None:
    # The bot cannot read our commands, and whatever it or its children print goes to stderr.
    commands, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # Where it crashed, or where it was when its time ran out.
    faulthandler.enable()
    faulthandler.register(signal.SIGTERM, chain=True)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux" and not 0 <= resource.getrlimit(resource.RLIMIT_DATA)[1] < MEMORY:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    sys.dont_write_bytecode = True
    _Server(submission).serve(commands, answers)
    os._exit(0)  # Its threads must not keep it alive.


if __name__ == "__main__":
    main(Path(sys.argv[1]))
