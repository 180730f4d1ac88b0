"""Formulas of one variable on one pair of axes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ...kernel.terms import Term, unfold
from ..numerals import value_at
from ..prose import as_text
from .inequality import bisected
from .svg import Curve, Figure, Panel, numeral

SAMPLES = 120


def functions_against(
    functions: Sequence[tuple[str, Term]], x: Term, ends: tuple[float, float], log: str, caption: str, crossing: bool
) -> Figure:
    (low, high), name = ends, as_text((x,))
    shares = [k / SAMPLES for k in range(SAMPLES + 1)]
    places = [low * (high / low) ** share if "x" in log else low + (high - low) * share for share in shares]
    terms = [unfold(term) for _, term in functions]
    curves = [
        Curve(label, [(place, value_at(term, {x.name: place})) for place in places])
        for (label, _), term in zip(functions, terms, strict=True)
    ]
    marks = []
    gaps = (
        [(one[0], one[1] - other[1]) for one, other in zip(curves[0].points, curves[1].points, strict=True)]
        if crossing
        else []
    )
    for (before, gap), (after, next_gap) in pairwise(pair for pair in gaps if pair[1]):
        if gap * next_gap < 0:
            ahead = terms[0] - terms[1] if gap > 0 else terms[1] - terms[0]
            place = bisected(lambda at, ahead=ahead: value_at(ahead, {x.name: at}) > 0, before, after)  # type: ignore[misc]
            marks.append((f"they cross at {name} = {numeral(place)}", (place, value_at(terms[0], {x.name: place}))))
    return Figure([Panel(name, curves, marks, log)], caption)
