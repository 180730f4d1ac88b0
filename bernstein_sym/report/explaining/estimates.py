"""Proofs that end in interval arithmetic: on a box, near a tight point, and in a tail."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...kernel.certificate import premises
from ...kernel.facts import Fact
from ...kernel.normal import derivative
from ...kernel.terms import Term, ordered, relation, substitute
from ..prose import Line, Sentence, line, listing, say
from .aims import SIGN_WORDS, Aim
from .algebra import MAX_LENGTH, equal
from .presenting import MIRRORED, length
from .shapes import core, reached
from .slopes import MAX_PRIMES, named

if TYPE_CHECKING:
    from .narrator import Narrator


def _ranges(narrator: Narrator, bounds: Iterable[Term]) -> Sentence:
    sides: dict[Term, list[Term]] = {}
    for bound in ordered(bounds):
        sides.setdefault(bound.args[0], []).append(bound)
    return listing([shown for term, own in sides.items() for shown in narrator.bounds(narrator.present(term), own)])


def boxes(narrator: Narrator, fact: Fact, corners: Sequence[Term], aim: Aim) -> list[Line]:
    """It speaks only of what was enclosed: another factor may have no value on the edge of the box."""
    shown = say(f"{{}} is {SIGN_WORDS.get(aim.op, 'true')}", aim.subject)
    if aim.factor.constant is None:
        shown = say("{}, which is enough", narrator.present(fact.claim))
    enclosures = (used for used in reached(fact, lambda used: used.rule != "enclose") if used.rule == "enclose")
    cut = ", where the hypotheses hold," if any(not used.givens.issubset(corners) for used in enclosures) else ""
    text = f"On {{}}, cut into small pieces, interval arithmetic shows that{cut} {{}}."
    return [line(text, _ranges(narrator, corners) or "the region", shown)]


def taylor(narrator: Narrator, fact: Fact, terms: Sequence[Term], aim: Aim) -> list[Line]:
    body, x, point, count = terms
    order, op = int(count.value.p), fact.claim.op
    function, lines = named(narrator, aim, aim.factor, body, x, op)
    bounds = [given for given in fact.givens if given.op[0] in "<>" and given.args[0] is x]
    leftwards = any(bound.op[0] == "<" and bound.args[1] is point for bound in bounds)
    sign = SIGN_WORDS[function.sign(MIRRORED[op] if leftwards and order % 2 else op)]
    last, place = function, narrator.present(point)
    for _ in range(order):
        body, last = derivative(body, x.name).term, last.slope
    value = narrator.present(function.scale * body)
    forms = [value] if length(value) <= MAX_LENGTH // 2 else []
    if last.name.count("′") <= MAX_PRIMES:
        top = say("{}", equal(last.value, *forms))
    else:
        top = say(f"its derivative of order {order}{', {},' if forms else ''}", *forms)
    others = {1: "", 2: " and its derivative"}.get(order, f" and its first {order - 1} derivatives")
    vanish = line(f"At {{}}, {{}}{others} vanish{'es' * (order == 1)}.", relation(x, "==", place), function.value)
    how = (
        "by interval arithmetic"
        if any(used.rule == "enclose" for used in reached(fact, lambda _: True))
        else "by its form"
    )
    end = line(f"{{}} For {{}}, {{}} is {sign}, {how}.", vanish.sentence, _ranges(narrator, bounds), top)
    return [*lines, end, line("So {} there, by Taylor's theorem.", relation(function.value, function.sign(op), 0))]


def dominant_term(narrator: Narrator, fact: Fact, terms: Sequence[Term], aim: Aim) -> list[Line] | None:
    scaled = next((used for used in premises(core(fact)) if core(used).rule == "instantiate"), None)
    if scaled is None:
        return None
    general, parts, meanings = core(scaled).arguments
    values = {part.name: meaning for part, meaning in zip(parts, meanings, strict=True)}
    bounds = [substitute(given, values) for given in general.givens if given.op[0] in "<>"]
    shown = narrator.present(scaled.claim)
    start = line("Divide by the largest term, {}. It is then enough to show {}.", narrator.present(terms[0]), shown)
    proofs = narrator.side_conditions(scaled.arguments[1] if scaled.rule == "cut" else ())
    end = line("Here {}. Within those bounds it holds, by interval arithmetic.", _ranges(narrator, bounds))
    return [start, end.because(replace(item, routine=True) for item in proofs)]
