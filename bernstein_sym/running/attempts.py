"""What a worker does with one step: replay its kept certificate or search, then cross-examine a proof."""

from __future__ import annotations

import gc
import json
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..authoring.checking import check_step, unused_lemmas
from ..authoring.steps import Kind, Step
from ..kernel import certificate
from ..kernel.errors import BernsteinError
from ..kernel.probability.language import is_probabilistic
from ..kernel.statement import Statement, Theorem, Verdict
from ..kernel.terms import TRUE, Term
from ..results import Result
from ..search.effort import Deadline, OutOfTime
from ..search.refute import example_of
from ..search.strategy import Outcome
from . import kept
from .proving import findings
from .settings import Settings

EXAMPLE_SECONDS = 1.0
STEPS_BETWEEN_SWEEPS = 200


@dataclass
class _Job:
    """All the steps of a run. Parent and worker refer to them by their places."""

    steps: Sequence[Step]
    settings: Settings
    theorems: dict[int, Theorem] = field(default_factory=dict)  # of the lemmas that this worker has met
    examples: dict[Statement, Mapping[str, Term] | None] = field(default_factory=dict)
    attempts: int = 0


_job = _Job((), Settings())


def begin(steps: Sequence[Step], settings: Settings) -> None:
    global _job
    _job = _Job(steps, settings)


def attempt(place: int, lemmas: Mapping[int, str | None], is_lemma: bool, with_proof: bool) -> dict[str, Any]:
    """The fields of the step's Result. Each of its lemmas comes with its proof, unless this worker has met it."""
    step, settings = _job.steps[place], _job.settings
    end = time.monotonic() + settings.timeout
    _job.attempts += 1
    if _job.attempts % STEPS_BETWEEN_SWEEPS == 0:
        _sweep()
    file = kept.place_of(step, settings.certificates) if settings.certificates and step.kind != Kind.ASSUMED else None
    recalled = kept.recall(step, file) if file else None
    if recalled and recalled.verdict is step.expect and _stands(recalled, step, end):
        outcome, file = Outcome(recalled, ""), None
    else:
        theorems = {_job.steps[lemma]: _theorem(lemma, proof) for lemma, proof in lemmas.items()}
        outcome = check_step(step, [theorems[lemma] for lemma in step.using], round(end - time.monotonic(), 2))
    theorem = outcome.theorem
    is_expected = theorem is not None and theorem.verdict is step.expect
    fields = findings(outcome, with_proof or is_lemma or file is not None or not is_expected)
    if theorem and file and is_expected:
        try:
            kept.keep(Result(theorem.statement, **fields), file)
        except BernsteinError as error:
            fields["reason"] = f"Its certificate was not kept: {error}."
    if theorem and theorem.verdict is Verdict.PROVED:
        if is_lemma:
            _job.theorems[place] = theorem
        fields["unused_lemmas"] = tuple(map(step.using.index, unused_lemmas(step, theorem)))
        fields["example"] = outcome.example if outcome.example is not None else _example(step.statement, end)
        if settings.hunt:
            from ..hunt import cross_examine

            fields["reason"] = cross_examine(step.statement, settings.timeout) or fields.get("reason", "")
    return fields


def _sweep() -> None:
    """Empty the caches of terms. Full ones make each step of a long run slower than those of a short one."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("bernstein_sym.kernel.", "bernstein_sym.search.")):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.cache_parameters()["maxsize"]:
                    value.cache_clear()
    gc.collect()


def _theorem(place: int, proof: str | None) -> Theorem:
    if place not in _job.theorems:
        statement = _job.steps[place].statement_for(Verdict.PROVED)
        _job.theorems[place] = certificate.load(statement, Verdict.PROVED, json.loads(proof or "null"))
    return _job.theorems[place]


def _stands(theorem: Theorem, step: Step, end: float) -> bool:
    """Contradictory givens prove anything, so a kept proof stands only beside a point that meets them."""
    return theorem.verdict is not Verdict.PROVED or _example(step.statement, end) is not None


def _example(statement: Statement, end: float) -> Mapping[str, Term] | None:
    """A point or finite model at which the kernel has confirmed the givens."""
    if not statement.givens:
        return {}
    givens = Statement(TRUE, statement.givens, statement.integers)
    if givens not in _job.examples:
        seconds = min(EXAMPLE_SECONDS, end - time.monotonic())
        if is_probabilistic(*givens.givens):
            from ..search.models import example

            _job.examples[givens] = None
            with suppress(OutOfTime):
                _job.examples[givens] = example(givens, Deadline(seconds))
        else:
            _job.examples[givens] = example_of(givens, seconds)
    return _job.examples[givens]
