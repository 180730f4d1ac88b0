"""Run Hypothesis inside a user's command: quietly, the same way each time, and leaving no files."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from random import Random
from tempfile import TemporaryDirectory
from typing import TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import NoSuchExample, Unsatisfiable
from hypothesis.strategies import SearchStrategy

Example = TypeVar("Example")


class TimeIsUp(BaseException):
    """Ends the drawing. Hypothesis would take an ordinary exception for a failure to shrink."""


def draw_until(strategy: SearchStrategy[Example], fails: Callable[[Example], bool], examples: int) -> None:
    """Draw until an example fails, and shrink it. The last call of `fails` that is true has the simplest."""
    options = settings(
        settings.get_profile("default"),
        max_examples=examples,
        database=None,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        deadline=None,
        verbosity=Verbosity.quiet,
    )
    with TemporaryDirectory() as folder, suppress(NoSuchExample, Unsatisfiable, TimeIsUp):
        set_hypothesis_home_dir(folder)  # or it would keep a cache in the working folder
        try:
            find(strategy, fails, settings=options, random=Random(0))
        finally:
            set_hypothesis_home_dir(None)
