"""The terminal: colour, a progress bar, and users' text kept from acting as commands."""

from __future__ import annotations

import math
import os
import re
import sys
import time
from typing import TextIO

GREEN, RED, YELLOW = 32, 31, 33
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_QUIET_SECONDS = 0.5  # a shorter run shows no bar
_FRAME_SECONDS = 0.05
_BAR_WIDTH = 30


def under_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def say(text: str, *, lead: str = "", colour: int = 0, stream: TextIO | None = None) -> None:
    """Print the lead, in colour on a terminal, and then the text."""
    stream = stream or sys.stdout
    text = _CONTROL.sub(" ", text)
    if under_github():  # which obeys `::error::` and `##[error]` in a log
        text = text.replace("::", ": :").replace("##[", "## [")
    if colour and _is_terminal(stream) and not os.environ.get("NO_COLOR"):
        lead = f"\x1b[{colour}m{lead}\x1b[0m"
    print(lead + text, file=stream)


def complain(text: str) -> None:
    sys.stdout.flush()
    say(text, lead="error: ", colour=RED, stream=sys.stderr)


class Progress:
    """A bar on standard error, for a long run in a terminal. Clear it before printing."""

    def __init__(self) -> None:
        self.shown = False
        self.start = time.monotonic()
        self.due = self.start + _QUIET_SECONDS if _is_terminal(sys.stderr) else math.inf

    def __call__(self, done: int, total: int) -> None:
        if done < total and (now := time.monotonic()) > self.due:
            bar = ("━" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, "·")
            print(f"\r{bar} {done}/{total}  {now - self.start:.0f} s", end="", file=sys.stderr, flush=True)
            self.shown, self.due = True, now + _FRAME_SECONDS

    def clear(self) -> None:
        if self.shown:
            print(f"\r{' ' * (_BAR_WIDTH + 24)}\r", end="", file=sys.stderr, flush=True)
            self.shown = False
