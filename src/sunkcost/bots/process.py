"""A bot's process: a line in and a line out, under limits of time and size, with nothing left behind."""

import logging
import os
import selectors
import signal
import subprocess
import sys
import time
import weakref
from collections import deque
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from uuid import uuid4

import oslex

from sunkcost.bots.player import Fault
from sunkcost.errors import InputError, printable, quoted

LONGEST_ANSWER = 1 << 16
_TRANSCRIPT_LINES, _LOG_LINES, _TRANSCRIPT_WIDTH = 700, 40, 400
_GRACE = 2.0
"""Seconds that a bot has to exit by itself."""
_LAST_WORDS = 0.5
"""Seconds that a faulty bot has to say where it was."""
_LONG_SILENCE = 15.0
"""Seconds after which the user is told that a new bot is still silent."""
_KEEPER = 'read _; kill -s KILL $(grep -ls "SUNKCOST_BOT=$0" /proc/[0-9]*/environ | cut -d/ -f3) 0'
"""Leads the bot's process group, and kills the group once its own input closes: even if we were killed.

On Linux it also finds the children that left the group, by the mark that they inherited.
"""


class Hang(Fault):
    """No answer came in time."""


def split_command(command: str) -> list[str]:
    try:
        words = oslex.split(command)
    except ValueError as error:
        raise InputError(f"cannot read the command {quoted(command)}: {error}") from None
    if not words:
        raise InputError('exec: needs a command, as in "exec:python3 bot.py"')
    return [os.path.expanduser(word) for word in words]  # noqa: PTH111 (a Path would drop a leading ./)


class BotProcess:
    """Ends the process when closed or freed."""

    def __init__(self, words: list[str]) -> None:
        if os.name != "posix":
            raise InputError("outside programs need Linux, macOS or WSL")
        # So that `sunkcost` is found even where its environment is not activated.
        path = os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])
        mark = uuid4().hex
        env = {**os.environ, "PATH": path, "SUNKCOST_BOT": mark}
        keeper = subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER, mark], stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0
        )
        try:
            self._bot = bot = subprocess.Popen(
                words, 0, None, PIPE, PIPE, PIPE, env=env, process_group=keeper.pid
            )
        except OSError as error:
            keeper.communicate()
            raise Fault(f"could not be started: {words[0]}: {error.strerror}") from None
        assert bot.stdin and bot.stdout and bot.stderr
        self._input, self._output = bot.stdin.fileno(), bot.stdout.fileno()
        os.set_blocking(self._input, False)
        self._pipes = selectors.PollSelector()
        for pipe in (bot.stdout, bot.stderr):
            self._pipes.register(pipe, selectors.EVENT_READ)
        self._unread, self._command = b"", ""
        self._lines: deque[str] = deque(maxlen=_TRANSCRIPT_LINES)
        self.log = b""
        self.close = weakref.finalize(self, _end, bot, keeper)

    @property
    def transcript(self) -> str:
        """`>` was sent and `<` answered. The last of the bot's stderr follows, marked `!`."""
        self._read(0)
        log = self.log.decode(errors="replace").splitlines()[-_LOG_LINES:]
        return "\n".join([*self._lines, *(f"! {_printable(line)}" for line in log if line.strip())])

    def forget(self) -> None:
        """Start a new transcript."""
        self._lines.clear()
        self.log = b""

    def ask(self, command: str, seconds: float) -> str:
        """The value of the bot's `ok`. Any other answer is a Fault."""
        word, _, value = self.exchange(command, seconds).partition(" ")
        if word == "error":
            raise Fault(f"refused `{self._command}`: {_printable(value) or 'no reason given'}")
        return value.strip()

    def exchange(self, command: str, seconds: float) -> str:
        """The bot's one line in answer to a command: `ok` or `error`, and what follows."""
        self._read(0)
        self._check_silent()
        self._send(command)
        began = time.monotonic()
        if self._command == "hello" and seconds > _LONG_SILENCE and not self._wait(began + _LONG_SILENCE):
            logging.getLogger("sunkcost").warning("Still waiting for `hello`: does the bot flush its output?")
        if not self._wait(began + seconds):
            raise Hang(f"gave no answer to `{self._command}` within {seconds:g} s")
        line, _, self._unread = self._unread.partition(b"\n")
        answer = line.decode("utf-8-sig", "replace").strip()
        self._lines.append(f"< {_printable(answer)}")
        if len(line) > LONGEST_ANSWER:
            raise Fault(f"flooded its output: more than {LONGEST_ANSWER:,} bytes in one line")
        if answer.partition(" ")[0] not in ("ok", "error"):
            raise Fault(f"answered `{self._command}` with {quoted(answer)}, not `ok` or `error`")
        self._check_silent()
        return answer

    def hang_up(self) -> None:
        """Close the bot's input."""
        assert self._bot.stdin
        self._bot.stdin.close()

    def exit_code(self, seconds: float) -> int | None:
        """How the process ends by itself, or None if it is still running after `seconds`."""
        with suppress(subprocess.TimeoutExpired):
            return self._bot.wait(seconds)
        return None

    def kill(self) -> str:
        """Returns the transcript, with whatever the bot logs as it is told to end."""
        self._bot.terminate()
        deadline = time.monotonic() + _LAST_WORDS
        while self._pipes.get_map() and time.monotonic() < deadline:
            self._read(deadline - time.monotonic())
        transcript = self.transcript
        self._bot.kill()
        self.close()
        return transcript

    def _send(self, command: str) -> None:
        self._command, data = command.partition(" ")[0], f"{command}\n".encode()
        self._lines.append(f"> {command}")
        try:
            written = os.write(self._input, data)
        except BlockingIOError:
            written = 0
        except BrokenPipeError:
            raise self._ended() from None
        if written < len(data):
            raise Fault("does not read its input")

    def _wait(self, deadline: float) -> bool:
        """Whether a whole line, or too much for one, arrives in time."""
        late = False
        while b"\n" not in self._unread and len(self._unread) <= LONGEST_ANSWER:
            if late:
                return False
            late, exited = time.monotonic() > deadline, self._bot.poll() is not None
            # A child of the bot may hold its output open after it has died, hence the short waits.
            quiet = not self._read(min(deadline - time.monotonic(), 0.2))
            if (exited and quiet) or self._output not in self._pipes.get_map():
                raise self._ended()
        return True

    def _read(self, seconds: float) -> bool:
        """Take in what the bot has written, waiting that long at most. False if there was nothing."""
        ready = self._pipes.select(max(seconds, 0))
        for key, _ in ready:
            if not (data := os.read(key.fd, LONGEST_ANSWER)):
                self._pipes.unregister(key.fd)
            elif key.fd == self._output:
                self._unread += data
            else:
                self.log = (self.log + data)[-_LOG_LINES * _TRANSCRIPT_WIDTH :]
        return bool(ready)

    def _check_silent(self) -> None:
        if self._unread and self._command:
            extra = self._unread.partition(b"\n")[0].decode(errors="replace")
            self._lines.append(f"< {_printable(extra)}")
            raise Fault(f"flooded its output: more than one line in answer to `{self._command}`")

    def _ended(self) -> Fault:
        code = self.exit_code(_GRACE)
        if code is None:
            return Fault(f"closed its input or output at `{self._command}`")
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        return Fault(f"crashed at `{self._command}` ({how})")


def _end(bot: subprocess.Popen[bytes], keeper: subprocess.Popen[bytes]) -> None:
    assert bot.stdin
    with keeper, bot:
        with suppress(OSError, ValueError), bot.stdin:
            bot.stdin.write(b"quit\n")
        with suppress(subprocess.TimeoutExpired):
            bot.wait(_GRACE)
        with suppress(subprocess.TimeoutExpired):
            keeper.communicate(timeout=_GRACE)
        with suppress(OSError):
            os.killpg(keeper.pid, signal.SIGKILL)  # In case the bot has stopped its keeper.
        bot.kill()


def _printable(text: str) -> str:
    return printable(text[:_TRANSCRIPT_WIDTH])
