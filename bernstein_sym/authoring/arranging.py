"""Write what SymPy computed as an author would: short, with roots joined, and letters in the author's order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import sympy
from sympy import Add, Mul, S

from ..kernel.terms import Term, apply, number, product, total
from ..syntax.sympy_bridge import from_sympy

# Past these, multiplying out may not end. They are sizes and not times, so that every run gives the same form.
MAX_REWRITTEN_SIZE, MAX_EXPANDED_POWER = 300, 8


class Arranger:
    def __init__(self, letters: Sequence[str]) -> None:
        self._places = {letter: place for place, letter in enumerate(letters)}
        self._terms: dict[Any, Term] = {}

    def neatest(self, expression: Any) -> Any:
        """The shortest of a few equal forms, none of which costs SymPy much."""
        if expression.is_Atom:
            return expression
        forms = [expression, *_rewritings(expression)] if _is_small(expression) else [expression]
        return min((form.replace(_has_arguments, self._inside) for form in dict.fromkeys(forms)), key=self._length)

    def _inside(self, call: Any) -> Any:
        if call.is_Pow:
            return call.base ** self.neatest(call.exp)
        return call.func(*map(self.neatest, call.args))

    def _length(self, expression: Any) -> int:
        return _length(self.term(expression))

    def term(self, expression: Any) -> Term:
        if expression not in self._terms:
            self._terms[expression] = self._term(expression)
        return self._terms[expression]

    def _term(self, expression: Any) -> Term:
        if expression.is_Add:
            return total(map(self.term, sorted(expression.args, key=self._place_in_sum)))
        if expression.is_Mul or expression.is_Pow:
            return self._product(expression)
        plain = from_sympy(expression)
        same_call = plain.op == type(expression).__name__ and len(plain.args) == len(expression.args)
        return plain.with_args(map(self.term, expression.args)) if same_call and expression.args else plain

    def _first_letter(self, expression: Any) -> int:
        last = len(self._places)
        return min((self._places.get(symbol.name, last) for symbol in expression.free_symbols), default=last + 1)

    def _place_in_sum(self, summand: Any) -> tuple[Any, ...]:
        """2 - x and 1 + x, but x**2 + x + 3."""
        coefficient, rest = summand.as_coeff_Mul()
        power = rest.exp if rest.is_Pow and rest.exp.is_Rational else 1
        shape = self.term(rest)
        return bool(coefficient < 0), summand is not S.One, self._first_letter(rest), -shape.size, -power, shape.key

    def _place_in_product(self, pair: tuple[Any, Any]) -> tuple[Any, ...]:
        """Letters, then brackets, then functions, then roots."""
        base, exponent = pair
        rank = 3 if not exponent.is_Integer else 0 if base.is_Atom else 1 if base.is_Add else 2
        return rank, self._first_letter(base) if base.free_symbols else -1, self.term(base).key

    def _product(self, expression: Any) -> Term:
        coefficient, rest = expression.as_coeff_Mul()
        pairs: list[tuple[Any, Any]] = []
        under: dict[Any, Any] = {}  # for each exponent that is not whole, what is raised to it
        for factor in Mul.make_args(rest):
            base, exponent = factor.args if factor.is_Pow else (factor, S.One)
            if exponent.is_Integer:
                if coefficient < 0 and exponent % 2 and base.is_Add and any(map(_is_negated, base.args)):
                    coefficient, base = -coefficient, -base
                pairs.append((base, exponent))
                continue
            scale, shape = exponent.as_coeff_Mul()
            scale = scale.p if base.is_Rational and abs(scale.p) <= MAX_EXPANDED_POWER else sympy.sign(scale)
            if base.is_positive or (exponent.is_Rational and base.is_nonnegative):
                under[exponent / scale] = under.get(exponent / scale, S.One) * base**scale
            else:
                pairs.append((base, exponent))
        for exponent, base in under.items():
            inverted = base.as_numer_denom()[0] is S.One and not base.is_Rational
            pairs.append((1 / base, -exponent) if inverted else (base, exponent))
        written = self._fraction(coefficient, pairs)
        if S.Half in under and (under[S.Half], S.Half) in pairs and abs(coefficient) != 1:
            absorbed = [(b * coefficient**2 if b is under[S.Half] and e is S.Half else b, e) for b, e in pairs]
            return min(written, self._fraction(sympy.sign(coefficient), absorbed), key=_length)
        return written

    def _fraction(self, coefficient: Any, pairs: list[tuple[Any, Any]]) -> Term:
        above, below = ([number(int(part))] * (part != 1) for part in (abs(coefficient.p), coefficient.q))
        for base, exponent in sorted(pairs, key=self._place_in_product):
            divides = _is_negated(exponent) and (exponent.is_Rational or len(pairs) > 1)
            power, inner = -exponent if divides else exponent, self.term(base)
            raised = inner if power is S.One else apply("sqrt", inner) if power is S.Half else inner ** self.term(power)
            (below if divides else above).append(raised)
        fraction = product(above) / product(below) if below else product(above)
        return -fraction if coefficient < 0 else fraction


def _length(term: Term) -> int:
    """A letter counts for more than a sign, and a function for more still."""
    own = 2 if term.op == "variable" else 3 if term.op not in ("add", "mul", "div", "neg", "pow", "number") else 1
    return own + sum(map(_length, term.args))


def _is_negated(expression: Any) -> bool:
    return bool(expression.as_coeff_Mul()[0] < 0)


def _has_arguments(part: Any) -> bool:
    return bool(part.is_Function or (part.is_Pow and not part.exp.is_Atom))


def _is_small(expression: Any) -> bool:
    parts = list(sympy.preorder_traversal(expression))
    powers = [abs(part.exp) for part in parts if part.is_Pow and part.base.is_Add and part.exp.is_Rational]
    return len(parts) <= MAX_REWRITTEN_SIZE and all(power <= MAX_EXPANDED_POWER for power in powers)


def _as_power(call: Any) -> Any:
    """exp(p*log(a)) is a**p."""
    factors = []
    for summand in Add.make_args(call.args[0]):
        logs = [factor for factor in Mul.make_args(summand) if isinstance(factor, sympy.log)]
        factors.append(logs[0].args[0] ** (summand / logs[0]) if len(logs) == 1 else sympy.exp(summand))
    return Mul(*factors)


def _rewritings(expression: Any) -> Iterator[Any]:
    if expression.has(sympy.exp) and expression.has(sympy.log):
        expression = expression.replace(lambda part: isinstance(part, sympy.exp), _as_power)
        yield expression
    if any(not power.exp.is_Rational for power in expression.atoms(sympy.Pow)):
        expression = expression.replace(_is_power_of_power, lambda p: p.base.base ** sympy.cancel(p.base.exp * p.exp))
        yield expression
        yield sympy.expand_mul(expression, deep=False)
        yield sympy.factor_terms(expression)
        return
    factored = sympy.factor(sympy.together(expression))
    expanded = sympy.expand(factored, log=False, power_base=False, power_exp=False)
    yield from (factored, expanded, sympy.powsimp(expanded, combine="exp"))
    if calls := sorted(expanded.atoms(sympy.Function), key=sympy.default_sort_key):
        yield sympy.collect(expanded, calls, sympy.factor)


def _is_power_of_power(part: Any) -> bool:
    return bool(part.is_Pow and part.base.is_Pow and part.base.base.is_positive)
