"""The process of one submission. A class is served over the protocol, and a program speaks it itself."""

import faulthandler
import inspect
import os
import random
import resource
import runpy
import signal
import sys
import traceback
from functools import partial
from pathlib import Path

from sunkcost.bots.player import ClassPlayer, Fault
from sunkcost.bots.protocol import OWN_FAULT, Server
from sunkcost.errors import InputError
from sunkcost.support.classes import is_program, load_class, summary
from sunkcost.support.submissions import bot_file, text_of

MEMORY = 1 << 30


class _ClassServer(Server):
    """A fault is answered with an `error`, and the class lives on."""

    def __init__(self, file: Path) -> None:
        self._cls = load_class(file, "")
        super().__init__(self._cls.__name__, partial(ClassPlayer, cls=self._cls))
        if any(base.__module__.startswith("sunkcost.") for base in self._cls.__mro__):
            from sunkcost.bots.server import served

            self.seat = served(self._cls).seat

    def answer(self, line: str) -> str:
        word, _, seed = line.partition(" ")
        if word == "newgame":
            random.seed(int(seed))  # Many a bot uses this generator, and not the one that it is given.
        try:
            return super().answer(line)
        except Fault as fault:
            assert self.match and isinstance(self.match.player, ClassPlayer)
            reason, transcript = self.match.player.give_up(fault)
            print(transcript, file=sys.stderr)
            # An illegal answer has no traceback, but the method that gave it has the command's name.
            method = getattr(self._cls, word, None)
            if not fault.__cause__ and inspect.isfunction(method):
                reason += f" ({method.__code__.co_filename}, line {method.__code__.co_firstlineno})"
            return f"error {OWN_FAULT}{reason}"


def main(submission: Path) -> None:
    commands, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    try:
        file = bot_file(submission)
        os.chdir(file.parent)
        sys.path += [str(file.parent), str(submission)]
        if is_program(text_of(file)):
            runpy.run_path(str(file), run_name="__main__")
        else:
            # A class cannot read our commands, and whatever it or its children print goes to stderr.
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(2, 1)
            _ClassServer(file).serve(commands, answers)
    except InputError as error:
        print(f"\n{OWN_FAULT}did not load: {error.cause.removeprefix('cannot load ')}", file=sys.stderr)
    except BaseException as error:
        print(f"\n{traceback.format_exc()}{OWN_FAULT}raised {summary(error, str(file))}", file=sys.stderr)
    os._exit(0)  # Its threads must not keep it alive.


if __name__ == "__main__":
    # Log where it crashed, or where it was when its time ran out.
    faulthandler.enable()
    faulthandler.register(signal.SIGTERM, chain=True)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux" and not 0 <= resource.getrlimit(resource.RLIMIT_DATA)[1] < MEMORY:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    sys.dont_write_bytecode = True
    main(Path(sys.argv[1]))
