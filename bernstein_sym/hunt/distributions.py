"""Hunts among finite distributions: Hypothesis draws and shrinks a model, which is evaluated exactly."""

from __future__ import annotations

from hypothesis import strategies as st

from ..kernel.statement import Statement
from ..search.effort import Deadline
from ..search.models.candidates import Candidate, candidates
from ..search.models.plan import plan_of
from ..search.models.sampling import confirmed
from .drawing import TimeIsUp, draw_until
from .reals import DRAWING_SHARE, Hunt


def hunt(statement: Statement, examples: int, timeout: float) -> Hunt:
    """Try so many models, or as many as the time allows. The same call tries the same models."""
    plan, deadline, drawing = plan_of(statement), Deadline(timeout), Deadline(DRAWING_SHARE * timeout)
    found = Hunt()

    @st.composite
    def models(draw: st.DrawFn) -> list[Candidate]:
        if drawing.remaining <= 0:
            raise TimeIsUp
        return list(candidates(plan, lambda count: draw(st.integers(0, count - 1))))

    def fails(drawn: list[Candidate]) -> bool:
        nonlocal found
        suspect = next((candidate for candidate in drawn if candidate.verdict), None)
        theorem = suspect and confirmed(statement, suspect, deadline)
        found = Hunt(theorem or found.theorem, tried=found.tried + bool(drawn))
        return theorem is not None

    draw_until(models(), fails, examples)
    return found
