"""What a worker does with one step: replay its kept certificate or search, then cross-examine a proof."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..authoring.checking import check_step, unused_lemmas
from ..authoring.steps import Kind, Step
from ..kernel import certificate
from ..kernel.statement import Statement, Theorem, Verdict
from ..kernel.terms import ZERO, Term, relation
from ..results import Result
from ..search.strategy import Outcome, settle
from . import kept
from .proving import findings
from .settings import Settings

EXAMPLE_SECONDS = 1.0


@dataclass
class _Job:
    """All the steps of a run. Parent and worker refer to them by their places."""

    steps: Sequence[Step]
    settings: Settings
    theorems: dict[int, Theorem] = field(default_factory=dict)  # of the lemmas that this worker has met
    examples: dict[Statement, Mapping[str, Term] | None] = field(default_factory=dict)


_job = _Job((), Settings())


def begin(steps: Sequence[Step], settings: Settings) -> None:
    global _job
    _job = _Job(steps, settings)


def attempt(place: int, lemmas: Mapping[int, str | None], is_lemma: bool, with_proof: bool) -> dict[str, Any]:
    """The fields of the step's Result. Each of its lemmas comes with its proof, unless this worker has met it."""
    step, settings = _job.steps[place], _job.settings
    end = time.monotonic() + settings.timeout
    file = kept.place_of(step, settings.certificates) if settings.certificates and step.kind != Kind.ASSUMED else None
    recalled = kept.recall(step, file) if file else None
    if recalled and recalled.verdict is step.expect and _stands(recalled, step, end):
        outcome, file = Outcome(recalled, ""), None
    else:
        theorems = {_job.steps[lemma]: _theorem(lemma, proof) for lemma, proof in lemmas.items()}
        outcome = check_step(step, [theorems[lemma] for lemma in step.using], round(end - time.monotonic(), 2))
    theorem = outcome.theorem
    if theorem is None or theorem.verdict is not step.expect:
        file = None
    fields = findings(outcome, with_proof or is_lemma or file is not None)
    if theorem and file:
        kept.keep(Result(theorem.statement, **fields), file)
    if theorem and theorem.verdict is Verdict.PROVED:
        if is_lemma:
            _job.theorems[place] = theorem
        fields["unused_lemmas"] = tuple(map(step.using.index, unused_lemmas(step, theorem)))
        fields["example"] = outcome.example if outcome.example is not None else _example(step.statement, end)
        if settings.hunt:
            fields["reason"] = _hunt(step.statement, settings.timeout)
    return fields


def _theorem(place: int, proof: str | None) -> Theorem:
    if place not in _job.theorems:
        statement = _job.steps[place].statement_for(Verdict.PROVED)
        _job.theorems[place] = certificate.load(statement, Verdict.PROVED, json.loads(proof or "null"))
    return _job.theorems[place]


def _stands(theorem: Theorem, step: Step, end: float) -> bool:
    """Contradictory givens prove anything, so a kept proof stands only beside a point that meets them."""
    return theorem.verdict is not Verdict.PROVED or _example(step.statement, end) is not None


def _example(statement: Statement, end: float) -> Mapping[str, Term] | None:
    """A point that meets the givens: a counterexample to the claim that is false everywhere."""
    if not statement.givens:
        return {}
    absurd = Statement(relation(ZERO, "<", ZERO), statement.givens, statement.integers)
    if absurd not in _job.examples:
        theorem = settle(absurd, (), min(EXAMPLE_SECONDS, end - time.monotonic())).theorem
        _job.examples[absurd] = theorem.witness if theorem and theorem.verdict is Verdict.REFUTED else None
    return _job.examples[absurd]


def _hunt(statement: Statement, timeout: float) -> str:
    raise NotImplementedError
