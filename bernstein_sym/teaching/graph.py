"""Which step rests on which, read from the proofs, and its drawing: a row for each step, and an arc for each use."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..authoring.steps import Step
from ..results import Result

ROW, GUTTER = 26, 64


@dataclass(frozen=True)
class Arc:
    lemma: int  # places among the rows
    user: int

    @property
    def path(self) -> str:
        start, end = (ROW * place + ROW // 2 for place in (self.lemma, self.user))
        x = GUTTER - 6
        turn = x - 1.3 * (x - 3) * (1 - math.exp(-math.sqrt(abs(self.user - self.lemma)) / 3.5))
        return f"M{x} {start}C{turn:.0f} {start} {turn:.0f} {end} {x} {end}"


def lemmas_of(step: Step, results: Mapping[Step, Result]) -> list[Step]:
    """The steps that the proof uses, or that an open step was to use. Its own parts stand for what they use."""
    parts, found = [part for _, part in step.parts], []
    for place, lemma in enumerate(step.using):
        if lemma in parts:
            found += lemmas_of(lemma, results)
        elif place not in results[step].unused_lemmas:
            found.append(lemma)
    return list(dict.fromkeys(found))


def arcs_among(rows: Sequence[Step], lemmas: Mapping[Step, Sequence[Step]]) -> list[Arc]:
    places = {step: place for place, step in enumerate(rows)}
    return [Arc(places[lemma], places[step]) for step in rows for lemma in lemmas[step] if lemma in places]
