"""Settles a statement: looks for a witness and for a proof by turns, with more effort each time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import TypeAlias

from ..kernel.balls import precision
from ..kernel.certificate import steps
from ..kernel.domain import conditions
from ..kernel.errors import InvalidCertificate
from ..kernel.facts import Fact, givens_of
from ..kernel.probability.language import is_probabilistic
from ..kernel.statement import Statement, Theorem, Verdict, conclude
from ..kernel.terms import FALSE, Term, subterms, unfold
from ..syntax.printer import to_text
from .boxes import as_written
from .cloud import PRECISION
from .context import FUELS, Context
from .effort import FULL, QUICK, ROUTINE, Deadline, OutOfTime, Pause, Stuck
from .lemmas import conclusion
from .refute import find_witness, suggestion

Argument: TypeAlias = Callable[[Context, Term], Fact]

# Steps of proof search after each turn of the search for a witness, which grows more thorough.
TURNS = (150, 600, 3000, inf)
MAX_SHOWN = 300


@dataclass(frozen=True)
class Outcome:
    theorem: Theorem | None
    reason: str = ""  # why it is open
    unused_givens: tuple[Term, ...] = ()
    used: tuple[Theorem, ...] = ()  # the supplied lemmas that the proof rests on
    holds_where: str = ""
    example: dict[str, Term] | None = None  # a point at which the kernel has confirmed the givens


def settle(
    statement: Statement, using: Sequence[Theorem] = (), timeout: float = 10, argument: Argument | None = None
) -> Outcome:
    """Find a verdict. An author's `argument` takes the place of search for the claim itself."""
    if is_probabilistic(statement.claim, *(given for given in statement.givens if given.op != "always")):
        from .probability.strategy import settle as settle_probability

        return settle_probability(statement, using, timeout, argument)
    with precision(PRECISION):
        try:
            context = Context.of(statement.hypotheses, Deadline(timeout), using)
        except OutOfTime:
            return Outcome(None, f"the givens could not be worked through in {timeout:g} s")
        search = _Search(statement, context, argument)
        try:
            theorem = search.run()
        except OutOfTime:
            return Outcome(None, f"no answer within {timeout:g} s: {search.reason()}")
        if theorem is None:
            return Outcome(None, search.reason())
        if theorem.verdict is not Verdict.PROVED:
            return Outcome(theorem)
        rested_on = set(steps(theorem.facts)) if using else set()
        used = tuple(lemma for lemma in using if conclusion(lemma) in rested_on)
        return Outcome(theorem, unused_givens=_unused(theorem), used=used)


class _Search:
    def __init__(self, statement: Statement, context: Context, argument: Argument | None) -> None:
        self._statement, self._context, self._argument = statement, context, argument
        self._obstacle: Stuck | InvalidCertificate | None = None
        context.session.hints = [t for t in subterms(statement.goal) if t.op in ("exp", "log") and t.variables]

    def run(self) -> Theorem | None:
        context, exhausted = self._context, False
        for thoroughness, allowance in enumerate(TURNS):
            if theorem := find_witness(self._statement, context, thoroughness):
                return theorem
            context.deadline.steps = allowance
            try:
                if not exhausted and (theorem := self._proof()):
                    return theorem
                exhausted = True
            except Pause:
                pass
            finally:
                context.deadline.steps = inf
        return None

    def _proof(self) -> Theorem | None:
        statement, context = self._statement, self._context
        *domain, goal = statement.obligations(Verdict.PROVED, {})
        for fuel in (FULL,) if self._argument else FUELS:
            if absurd := context.show(FALSE, min(fuel, 2 * ROUTINE)):
                return conclude(statement, Verdict.VACUOUS, [absurd])
            try:
                facts = [context.prove(condition, fuel) for condition in domain]
                if self._argument:
                    facts.append(context.close(self._argument(context, goal)))
                else:
                    facts.append(
                        context.show(goal, fuel) or as_written(context, goal, fuel) or context.need(goal, fuel)
                    )
                return conclude(statement, Verdict.PROVED, facts)
            except (Stuck, InvalidCertificate) as obstacle:
                self._obstacle = obstacle
        return None

    def reason(self) -> str:
        """What was left, and what sampling suggests."""
        obstacle, context, goal = self._obstacle, self._context, self._statement.goal
        formula = obstacle.formula if isinstance(obstacle, Stuck) else None
        if formula in conditions(goal):
            left = f"it is not shown that the claim is defined, which needs {_brief(formula or goal)}"
        elif self._argument and obstacle:
            left = f"{obstacle}: {_brief(formula)}" if formula else str(obstacle)
        elif context.session.left:
            place, subgoal = context.session.left
            where = ", ".join(_brief(known) for known in place.formulas if known.variables & subgoal.variables)
            left = f"search was left with {_brief(subgoal)}" + (f" where {where}" if where else "")
        else:
            left = "no method applies"
        return f"{left}; {suggestion(self._statement)}"


def _brief(formula: Term) -> str:
    text = to_text(formula)
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + " ..."


def _unused(theorem: Theorem) -> tuple[Term, ...]:
    """The givens on which neither the proof nor the claim's being defined rests."""
    assumed = givens_of(theorem.facts)
    return tuple(g for g in theorem.statement.givens if assumed.isdisjoint((unfold(g), *conditions(unfold(g)))))
