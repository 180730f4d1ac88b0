"""Build a model that meets a statement's givens, from a sequence of choices.

Sizes come first, then the distributions, then the constants. A constant that bounds something, as b does in
`Abs(X) <= b`, is solved for, since a false bound fails soonest where its givens are tight.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...kernel.domain import conditions
from ...kernel.errors import InvalidCertificate
from ...kernel.probability.binding import replaced
from ...kernel.probability.language import is_probabilistic
from ...kernel.probability.models import Model
from ...kernel.statement import Verdict
from ...kernel.terms import ONE, RELATIONS, ZERO, Term, apply, difference, number, substitute, subterms, variable
from .plan import Family, Plan, names_in
from .shapes import Choose, Witness, fractions, options_for, pick

WORK = 40_000  # for one model: about a twentieth of a second
_SIZES = [*map(number, (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50))]
_CLASSES = [*map(number, (1, 2, 2, 2, 3, 3, 5, 10, 30))]
_COUNTERS = [*map(number, (1, 2, 0, 3, 5, 10, -1))]
_REALS = [*map(number, fractions("1 2 1/2 3 0 4 1/4 5 1/10 3/2 7 1/20 10 3/4 1/100 9/10 20 1/1000 100 -1 -1/2 -10"))]


@dataclass(frozen=True)
class Candidate:
    """A model that seems to meet the givens, and what it seems to show: nothing, if the claim holds in it."""

    witness: Witness
    verdict: Verdict | None


def candidates(plan: Plan, choose: Choose) -> Iterator[Candidate]:
    """The models for one sequence of choices. They differ in their last constant, which is cheap to vary."""
    try:
        yield from _Builder(plan, choose).candidates()
    except InvalidCertificate:  # the model is too large, or the kernel cannot evaluate the statement in it
        return


def counterexample(plan: Plan, choose: Choose) -> Candidate | None:
    return next((candidate for candidate in candidates(plan, choose) if candidate.verdict), None)


@lru_cache(maxsize=1 << 10)
def _with_constants(formula: Term, families: tuple[Family, ...]) -> Term:
    """Each of these families is one unknown number, which goes by the family's name."""
    patterns = [family.at(*family.indices) for family in families]
    return replaced([formula], patterns, [variable(family.name) for family in families])[0] if families else formula


class _Builder:
    def __init__(self, plan: Plan, choose: Choose) -> None:
        self._plan, self._choose = plan, choose
        self._numbers: Witness = {}
        self._witness: Witness = {}
        self._settled: set[str] = set()
        self._model = Model({}, WORK)
        tables = [f for f in plan.families if not f.is_random and f.name not in plan.functions]
        self._constants = tuple(family for family in tables if choose(4) < 3)
        self._pending = [_with_constants(formula, self._constants) for formula in plan.hypotheses]

    def candidates(self) -> Iterator[Candidate]:
        plan = self._plan
        if not self._holds(self._due(), self._model):
            return
        for name in (*plan.sizes, *plan.counters):
            due = self._due(name)
            pool = _SIZES if name in plan.samples else _CLASSES if name in plan.sizes else _COUNTERS
            options = self._fitting(name, due, pool) or self._fitting(name, due, self._ends(name, due, pool)[1])
            if not options:
                return
            self._numbers[name] = pick(self._choose, options)
        if not all(self._add(family) for family in plan.families if family not in self._constants):
            return
        names = sorted([*plan.reals, *(family.name for family in self._constants)], key=self._turn)
        for name in names[:-1]:
            if not (options := self._values_for(name)):
                return
            self._numbers[name] = pick(self._choose, options)
        for value in dict.fromkeys(self._values_for(names[-1])) if names else [ZERO]:
            self._numbers.update(dict.fromkeys(names[-1:], value))
            yield self._judged()

    def _due(self, *names: str) -> list[Term]:
        """The givens that can be checked once these names have values."""
        self._settled.update(names)
        due = [formula for formula in self._pending if names_in(formula) <= self._settled]
        self._pending = [formula for formula in self._pending if formula not in due]
        return due

    def _holds(self, formulas: Sequence[Term], model: Model, **numbers: Term) -> bool:
        return all(model.value(formula, self._numbers | numbers) is not ZERO for formula in formulas)

    def _fitting(self, name: str, formulas: Sequence[Term], values: Sequence[Term]) -> list[Term]:
        return [value for value in values if self._holds(formulas, self._model, **{name: value})]

    def _add(self, family: Family) -> bool:
        due = self._due(family.name)
        # Most shapes that break a given do so in a small sample already, where that is quick to see.
        small = {name: _SIZES[1] for name in self._plan.sizes if self._numbers[name] in _SIZES[2:]}
        for addition in options_for(family, self._plan, self._witness, self._choose):
            model = Model(self._witness | addition, WORK)
            if self._holds(due, model, **small) and self._holds(due, model):
                self._witness, self._model = self._witness | addition, model
                return True
        return False

    def _turn(self, name: str) -> tuple[bool, bool]:
        """A constant that cannot be solved for comes first, and one that the distributions leave free comes last."""
        formulas = [formula for formula in self._pending if name in formula.variables]
        is_linear = all(part.op in _LINEAR or name not in part.variables for part in subterms(*formulas))
        return is_linear, not is_probabilistic(*formulas)

    def _values_for(self, name: str) -> list[Term]:
        """Values that meet the givens. Those at which a given about the distributions is tight are listed often."""
        due = self._due(name)
        is_bound = is_probabilistic(*due)
        try:
            due = [self._model.value(formula, self._numbers | {name: variable(name)}) for formula in due]
        except InvalidCertificate:  # as when a random index depends on it
            return self._fitting(name, due, _REALS[:6])
        tight, nearby = self._ends(name, due, _REALS)
        tight, plain = self._fitting(name, due, tight), self._fitting(name, due, _REALS)
        if is_bound and not tight:
            tight = sorted(plain, key=lambda value: abs(value.value))[:1]
        if is_bound and tight:
            return tight * (6 // len(tight)) + plain[:2] or tight
        return plain + [value for value in tight if value not in plain] or self._fitting(name, due, nearby)

    def _ends(self, name: str, formulas: Sequence[Term], pool: Sequence[Term]) -> tuple[list[Term], list[Term]]:
        """The values at which a comparison that is linear in the name is tight, and some values near them."""
        x, roots = variable(name), []
        for part in subterms(*formulas):
            if part.op not in RELATIONS or is_probabilistic(part) or part.variables - self._numbers.keys() != {name}:
                continue
            if x in part.args and part.args[0].variables != part.args[1].variables:
                root = part.args[part.args[0] is x]
            else:
                at_zero, at_one = (substitute(difference(part), {name: number(k)}) for k in (0, 1))
                root = at_zero / (at_zero - at_one)
            if name not in root.variables:
                roots.append(self._model.value(root, self._numbers))
        roots = [root for root in dict.fromkeys(roots) if root.op == "number" or _has_value(root)]
        nearby = [*roots, *(root + step for root in roots[:4] for step in pool)]
        nearby += [(low + high) / 2 for low in roots[:4] for high in roots[:4]]
        return roots, nearby

    def _judged(self) -> Candidate:
        plan, verdict = self._plan, None
        if not self._holds([_with_constants(formula, self._constants) for formula in plan.domain], self._model):
            verdict = Verdict.UNDEFINED
        elif not self._holds([_with_constants(plan.goal, self._constants)], self._model):
            verdict = Verdict.REFUTED
        keys = {family.name: family.key for family in self._constants}
        numbers = {keys.get(name, name): self._model.value(value) for name, value in self._numbers.items()}
        defined = {family.key: meaning for family, meaning in plan.definitions.items()}
        return Candidate(numbers | self._witness | defined, verdict)


_LINEAR = {"variable", "add", "neg", "mul", "and", "or", "not", "ForAll", "AlmostSurely", "Tuple", "Sum", *RELATIONS}


def _has_value(term: Term) -> bool:
    return Model({}).value(apply("and", *conditions(term))) is ONE
