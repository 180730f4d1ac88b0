"""Hands a goal to the search for real claims, with a plain variable standing in for each sum, mean and the like."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ...kernel.facts import Fact
from ...kernel.logic import CONNECTIVES, cut, instantiate
from ...kernel.normal import normal
from ...kernel.probability.language import OPERATORS, is_probabilistic
from ...kernel.terms import BINDERS, RELATIONS, Term, difference, transform, variable
from ..effort import ROUTINE, Stuck
from .scope import Scope, maybe


def _is_atom(term: Term) -> bool:
    return term.op in OPERATORS or (term.op in (*BINDERS, "always", "exists") and is_probabilistic(term))


@lru_cache(maxsize=1 << 14)
def atoms(term: Term, indicators: bool = False) -> tuple[Term, ...]:
    """The outermost parts that the real search cannot see into; with `indicators`, each Ind(...) is one."""
    if _is_atom(term) or (indicators and term.op == "Ind"):
        return (term,)
    return tuple(dict.fromkeys(atom for arg in term.args for atom in atoms(arg, indicators)))


def is_elementary(formula: Term) -> bool:
    """Whether a formula is made of relations."""
    if formula.op in CONNECTIVES:
        return all(map(is_elementary, formula.args))
    return formula.op in (*RELATIONS, "integer") or (formula.op == "exists" and not is_probabilistic(formula))


def _plain(scope: Scope, formula: Term) -> Term:
    stand_ins = scope.work.stand_ins
    for atom in atoms(formula, True):
        stand_ins.setdefault(atom, variable(f"{atom.name or atom.op}#{len(stand_ins)}"))
    return transform(formula, stand_ins.get) if atoms(formula, True) else formula


@lru_cache(maxsize=1 << 12)
def _loose(formula: Term) -> frozenset[str]:
    """The variables of which some value makes the relation true, whatever the others are."""
    form = maybe(normal, difference(formula)) if formula.op in RELATIONS else None
    if form is None:
        return frozenset()
    inside = {name for atom in form.atoms if atom.args for name in atom.variables}
    return frozenset(x.name for x in form.atoms if not x.args and x.name not in inside and form.partial(x).constant)


def _bearing_on(goal: Term, formulas: Iterable[Term]) -> list[Term]:
    """The formulas that are linked to the goal by variables, less those that only place a variable of their own."""
    kept = list(formulas)
    while True:
        counts = Counter(name for formula in (goal, *kept) for name in formula.variables)
        fewer = [formula for formula in kept if not any(counts[name] == 1 for name in _loose(formula))]
        if len(fewer) == len(kept):
            break
        kept = fewer
    linked = set(goal.variables)
    while more := [f for f in kept if linked & f.variables and not f.variables <= linked]:
        linked.update(*(formula.variables for formula in more))
    return [formula for formula in kept if formula.variables <= linked or not goal.variables]


def by_reals(scope: Scope, goal: Term, facts: Sequence[Fact], effort: int) -> Fact:
    """The goal from those facts, by what is true of all real numbers."""
    target = _plain(scope, goal)
    if not goal.variables and (fact := scope.work.reals.show(target, ROUTINE) if target is goal else None):
        return fact
    known = {_plain(scope, fact.claim): fact for fact in facts}
    relevant = _bearing_on(target, known)
    near = [formula for formula in relevant if formula.variables <= target.variables]
    fact = scope.work.reals.given(*near).show(target, ROUTINE) if len(near) < len(relevant) else None
    try:
        fact = fact or scope.work.reals.given(*relevant).prove(target, max(effort, ROUTINE))
    except Stuck:
        raise Stuck("a subgoal is not shown", goal) from None
    used = [known[given] for given in known if given in fact.givens]
    parts = list(dict.fromkeys(atom for formula in (goal, *(f.claim for f in used)) for atom in atoms(formula, True)))
    if parts:
        fact = instantiate(fact, [scope.work.stand_ins[atom] for atom in parts], parts)
    return cut(fact, used)
