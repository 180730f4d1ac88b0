"""Run a command. Each imports what it needs when it is called."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from .arguments import parser

AS_EXPECTED, UNEXPECTED, UNREADABLE, INTERRUPTED, BROKEN_PIPE = 0, 1, 2, 130, 141
_MODULES = {
    **dict.fromkeys(("check", "list"), "checking"),
    **dict.fromkeys(("prove", "replay"), "claims"),
    **dict.fromkeys(("explain", "exercise"), "teaching"),
    **dict.fromkeys(("eval", "hunt", "sharpen"), "numerics"),
    "export": "exporting",
}


def main(arguments: Sequence[str] | None = None) -> int:
    top = parser()
    options = top.parse_args(arguments)
    if options.command is None:
        top.print_help(sys.stderr)
        return UNREADABLE
    from ..kernel.errors import BernsteinError
    from .console import complain

    try:
        module = import_module(f".{_MODULES[options.command]}", __package__)
        status: int = getattr(module, f"{options.command}_command")(options)
        return status
    except BernsteinError as error:
        complain(str(error))
        return UNREADABLE


def run() -> NoReturn:
    """The program: `main`, with the process to itself."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        from ..running.workers import GC_THRESHOLDS, allow_fork

        allow_fork()
        gc.set_threshold(*GC_THRESHOLDS)
        status = main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\ninterrupted", file=sys.stderr)
        status = INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = BROKEN_PIPE
    gc.freeze()  # or the interpreter would look through every term on its way out
    sys.exit(status)
