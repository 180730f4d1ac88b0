"""Proofs by contradiction, and those of the methods for polynomials, which are nearly all of that kind."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from flint import fmpq

from ...kernel.certificate import premises
from ...kernel.facts import Fact
from ...kernel.terms import FALSE, RELATIONS, Term, difference, negation, number, relation, subterms
from ...search.forms import coefficients, is_zero
from ..prose import Line, Sentence, line, listing, say
from .aims import SIGN_WORDS, Aim, aim_of
from .algebra import MAX_LENGTH, arranged, grounds, with_evident_sign
from .presenting import form_of, length, multiplied, summed
from .shapes import bare, core, reached

if TYPE_CHECKING:
    from .narrator import Narrator

MAX_CLASHES = 3


def denial_in(fact: Fact) -> tuple[Term, Fact] | None:
    """For a proof by cases on the claim itself: its denial, and what is derived from that."""
    if fact.rule != "cases" or len(fact.arguments[2]) != 2 or fact.arguments[1].claim.args[0] is not fact.claim:
        return None
    branch = core(fact.arguments[2][1])
    if branch.rule == "cases" and not branch.arguments[2]:
        return fact.arguments[1].claim.args[1], branch.arguments[1]
    return (fact.arguments[1].claim.args[1], branch) if branch.rule == "tautology" else None


def supposing(narrator: Narrator, denial: Term, absurdity: Fact) -> list[Line]:
    with narrator.assuming([denial]):
        is_direct = core(absurdity).rule == "tautology"
        rest = clash(narrator, core(absurdity)) if is_direct else narrator.of(absurdity, aim_of(FALSE, FALSE))
    return [line("Suppose instead that {}.", narrator.present(denial)), *rest]


def clash(narrator: Narrator, fact: Fact) -> list[Line]:
    """Facts that cannot all hold."""
    used = sorted(premises(fact), key=lambda part: (not narrator.is_substantial(part), bare(part).rule == "assume"))
    if len(used) != 2:
        return [*narrator.support(used), line("This cannot be{}.", grounds(narrator, fact))]
    first, second = used
    value = form_of(difference(first.claim)) if first.claim.op in RELATIONS else None
    if value and not value.atoms and not any(map(narrator.is_substantial, used)):
        return [_vanishing_sum(narrator, max(used, key=lambda part: len(part.givens)), value.term)]
    if narrator.is_substantial(first):
        start = narrator.stated(first, "Then")
    else:
        start = line("Then {}.", _with_reason(narrator, first))
    if narrator.is_substantial(second):
        return [start, narrator.stated(second, "But")]
    return [start, line("But {}.", _with_reason(narrator, second))]


def _with_reason(narrator: Narrator, fact: Fact) -> Sentence:
    """A routine fact, with the form that shows it if it is more than a hypothesis restated."""
    shown, why = narrator.present(fact.claim), grounds(narrator, fact)
    why = () if why[1:] == (narrator.condition(fact),) else why
    if bare(fact).rule != "combine" or not (aim := aim_of(shown, fact.claim)).op:
        return (shown, *why)
    forms = with_evident_sign(narrator, fact, aim)
    if not forms or length(forms[-1]) > MAX_LENGTH // 2:
        return say("{}, by expanding into squares and products{}", shown, why)
    is_new = _products_of_sums(forms[-1]) > _products_of_sums(aim.term)
    return say(f"{{}}, as {aim.words} is {{}}{{}}", shown, forms[-1], why) if is_new else (shown, *why)


def _products_of_sums(term: Term) -> int:
    sums = (arg for part in subterms(term) if part.op in ("mul", "pow") for arg in part.args if arg.op == "add")
    return len(set(sums)) + sum(part.op == "pow" and part.args[0].op == "add" for part in subterms(term))


def _vanishing_sum(narrator: Narrator, fact: Fact, value: Term) -> Line:
    aim = aim_of(relation(difference(fact.claim), fact.claim.op, 0), fact.claim)
    shape = arranged(narrator, bare(fact), aim) if bare(fact).rule == "combine" else value
    why, sign = grounds(narrator, fact), SIGN_WORDS[fact.claim.op]
    if not shape.variables or length(shape) > MAX_LENGTH:
        return line(
            f"Then a sum of products of the hypotheses and of squares is {sign}{{}}. But it expands to {{}}.",
            why,
            value,
        )
    return line(f"Then {{}} is {sign}{{}}. But it expands to {{}}.", shape, why, value)


def elimination(narrator: Narrator, fact: Fact, terms: Sequence[Term], aim: Aim) -> list[Line]:
    """A few clashes are told. A tree of them is summed up, and its branches are routine."""
    count = sum(
        used.claim is FALSE for used in reached(fact, lambda used: used.rule != "tautology") if used.rule == "tautology"
    )
    if count <= MAX_CLASHES:
        return narrator.of(fact, aim)
    start = say("Suppose instead that {}. That and the", narrator.present(negation(fact.claim))) if aim.op else "The"
    text = "{} hypotheses are polynomial relations. Eliminate the unknowns one by one: none of {} cases has a solution."
    summary = line(text, start, str(count))
    details = narrator.of(fact, aim) if narrator.tells_all and count <= 4 * MAX_CLASHES else []
    return [summary, *(replace(item, routine=True) for item in details)]


def polynomial(narrator: Narrator, fact: Fact, terms: Sequence[Term], aim: Aim) -> list[Line] | None:
    x, *cuts = terms
    if not cuts or not (form := form_of(difference(fact.claim))) or is_zero(form):
        return None
    shown, unknown = narrator.present(form.term), narrator.present(x)
    subject = aim.opening if aim.factor.constant else say("The factor {}", shown)
    parts = [part.constant for part in coefficients(form, x)]
    if len(parts) == 3 and None not in parts:
        c, b, a = (fmpq(part or 0) for part in parts)
        if b * b < 4 * a * c:
            scale = aim.factor.constant or 1
            square = multiplied([number(a * scale), summed([unknown, multiplied([number(b / a / 2)])]) ** 2])
            return [line("{} is {}.", subject, summed([square, multiplied([number((c - b * b / a / 4) * scale)])]))]
    how = "its coefficients in powers of the distances from the ends all have the right sign"
    if any(used.rule == "enclose" for used in reached(fact, lambda _: True)):
        how = "its Taylor coefficients show its sign"
    points = listing([narrator.present(cut) for cut in cuts])
    return [
        line(f"{{}} is a polynomial in {{}}. Cut the range at {{}}: on each piece {how}.", subject, unknown, points)
    ]
