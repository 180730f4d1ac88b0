"""Exact rational functions of atoms: variables, and terms such as exp(a) that algebra cannot see into."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from math import comb, prod
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from .errors import InvalidCertificate, TooLarge
from .terms import Term, number, ordered, product, total

Polynomial: TypeAlias = Any  # flint.fmpq_mpoly, with one generator for each atom
MAX_MONOMIALS = 20_000
MAX_DEGREE = 2_048  # no higher power is expanded, so a canonical term reads back as itself
MAX_BITS = 200_000
MAX_ATOMS = 300


@cache
def ring(size: int) -> Any:
    if size > MAX_ATOMS:
        raise TooLarge(f"a polynomial may have {MAX_ATOMS} unknowns")
    return fmpq_mpoly_ctx.get(("x", size), "lex")


@cache
def _one(size: int) -> Polynomial:
    return ring(size).constant(1)


def _bits(polynomial: Polynomial) -> int:
    return int(max(map(fmpq.height_bits, polynomial.coeffs()), default=0))


def _within_limits(monomials: int, degree: int, bits: int) -> None:
    if monomials > MAX_MONOMIALS or degree > MAX_DEGREE or bits > MAX_BITS or monomials * bits > 200 * MAX_BITS:
        raise TooLarge(f"a polynomial may have {MAX_MONOMIALS} terms, degree {MAX_DEGREE} and {MAX_BITS}-bit numbers")


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    if a.is_one() or b.is_one():
        return b if a.is_one() else a
    monomials = len(a) * len(b)
    if monomials > 20 * MAX_MONOMIALS:
        monomials = prod(int(m + n + 1) for m, n in zip(a.degrees(), b.degrees(), strict=True))
        _within_limits(monomials, 0, 0)
    result = a * b
    _within_limits(len(result), result.total_degree(), _bits(result))
    return result


def _power(base: Polynomial, n: int) -> Polynomial:
    if len(base) > 1:
        monomials = min(comb(len(base) + n - 1, n), prod(int(degree) * n + 1 for degree in base.degrees()))
        _within_limits(monomials, 0, (_bits(base) + len(base).bit_length()) * n)
    _within_limits(1, base.total_degree() * n, _bits(base) * n)
    return base**n


def _gcd(a: Polynomial, b: Polynomial) -> Polynomial:
    """FLINT finds the cofactors too, and those of sparse polynomials such as x**900 - 1 are dense."""
    if len(a) > 1 and len(b) > 1:
        shared = (max(m, n) for m, n in zip(a.degrees(), b.degrees(), strict=True) if m and n)
        _within_limits(int(prod(shared)) // 100, 0, 0)
    return a.gcd(b)


class Ratio:
    """top / bottom in lowest terms, with a monic bottom, over exactly the atoms that occur, in order."""

    __slots__ = ("_term", "atoms", "bottom", "top")

    def __init__(self, atoms: tuple[Term, ...], top: Polynomial, bottom: Polynomial | None = None) -> None:
        if bottom is None or bottom.is_one():
            used = [i for i, degree in enumerate(top.degrees()) if degree > 0] if atoms else []
            bottom = None
        else:
            if bottom.is_zero():
                raise InvalidCertificate("division by a term that is always zero")
            common = bottom if bottom.is_constant() else _gcd(top, bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
            used = [i for i, (m, n) in enumerate(zip(top.degrees(), bottom.degrees(), strict=True)) if m > 0 or n > 0]
        if len(used) < len(atoms):
            atoms, places = tuple([atoms[i] for i in used]), {old: new for new, old in enumerate(used)}
            top = _moved(top, len(used), places)
            bottom = None if bottom is None else _moved(bottom, len(used), places)
        self.atoms: tuple[Term, ...] = atoms
        self.top: Polynomial = top
        self.bottom: Polynomial = _one(len(atoms)) if bottom is None else bottom
        self._term: Term | None = None

    def _like(self, top: Polynomial, bottom: Polynomial) -> Ratio:
        """A ratio in the same atoms that is in lowest terms already."""
        ratio = object.__new__(Ratio)
        ratio.atoms, ratio.top, ratio.bottom, ratio._term = self.atoms, top, bottom, None
        return ratio

    @staticmethod
    def of_number(value: int | fmpq) -> Ratio:
        return Ratio((), ring(0).constant(value))

    @staticmethod
    def of_atom(atom: Term) -> Ratio:
        return Ratio((atom,), ring(1).gen(0))

    @property
    def constant(self) -> fmpq | None:
        return None if self.atoms else fmpq(0) if self.top.is_zero() else self.top.leading_coefficient()

    @property
    def term(self) -> Term:
        """The canonical term: two ratios are equal just when their terms are the same."""
        if self._term is None:
            top = _written(self.top, self.atoms)
            self._term = top if self.bottom.is_one() else top / _written(self.bottom, self.atoms)
            self._term.form = self
        return self._term

    def over(self, atoms: tuple[Term, ...]) -> tuple[Polynomial, Polynomial]:
        """Top and bottom as polynomials in more atoms."""
        if atoms == self.atoms:
            return self.top, self.bottom
        size, places = len(atoms), dict(enumerate(map(atoms.index, self.atoms)))
        return _moved(self.top, size, places), _one(size) if self.bottom.is_one() else _moved(self.bottom, size, places)

    def equals(self, other: Ratio) -> bool:
        return self.atoms == other.atoms and self.top == other.top and self.bottom == other.bottom

    def partial(self, atom: Term) -> Ratio:
        """The derivative in one atom, with the others held fixed."""
        i, top, bottom = self.atoms.index(atom), self.top, self.bottom
        slope = _times(top.derivative(i), bottom) - _times(top, bottom.derivative(i))
        return Ratio(self.atoms, slope, _times(bottom, bottom))

    def __add__(self, other: Ratio) -> Ratio:
        return add_ratios((self, other))

    def __neg__(self) -> Ratio:
        return self._like(-self.top, self.bottom)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        return multiply_ratios((self, other))

    def __truediv__(self, other: Ratio) -> Ratio:
        if value := other.constant:
            return self._like(self.top / value, self.bottom)
        return self * other**-1

    def __pow__(self, n: int) -> Ratio:
        if n > 0:
            return self._like(_power(self.top, n), _power(self.bottom, n))
        return Ratio(self.atoms, _power(self.bottom, -n), _power(self.top, -n))


def atoms_of(ratios: Sequence[Ratio]) -> tuple[Term, ...]:
    return _merged(*[ratio.atoms for ratio in ratios])


@lru_cache(maxsize=1 << 12)
def _merged(*groups: tuple[Term, ...]) -> tuple[Term, ...]:
    return tuple(ordered({atom for group in groups for atom in group}))


def add_ratios(ratios: Sequence[Ratio]) -> Ratio:
    atoms = atoms_of(ratios)
    top, bottom = ring(len(atoms)).constant(0), _one(len(atoms))
    for ratio in ratios:
        next_top, next_bottom = ratio.over(atoms)
        if next_bottom == bottom:
            top = top + next_top
        else:
            common = _gcd(bottom, next_bottom)
            top = _times(top, next_bottom / common) + _times(next_top, bottom / common)
            bottom = _times(bottom, next_bottom / common)
    return Ratio(atoms, top, bottom)


def multiply_ratios(ratios: Sequence[Ratio]) -> Ratio:
    atoms = atoms_of(ratios)
    top = bottom = _one(len(atoms))
    for ratio in ratios:
        next_top, next_bottom = ratio.over(atoms)
        top, bottom = _times(top, next_top), _times(bottom, next_bottom)
    return Ratio(atoms, top, bottom)


def _moved(polynomial: Polynomial, size: int, places: dict[int, int]) -> Polynomial:
    if polynomial.is_constant():
        return ring(size).constant(0 if polynomial.is_zero() else polynomial.leading_coefficient())
    if len(polynomial) == 1 and len(places) == 1 and polynomial.total_degree() == 1:  # common, and quicker so
        return ring(size).gen(*places.values()) * polynomial.leading_coefficient()
    return polynomial.project_to_context(ring(size), places)


@lru_cache(maxsize=1 << 14)
def _powers(atoms: tuple[Term, ...], exponents: tuple[int, ...]) -> tuple[Term, ...]:
    return tuple(atom if n == 1 else atom**n for atom, n in zip(atoms, exponents, strict=True) if n)


def _written(polynomial: Polynomial, atoms: tuple[Term, ...]) -> Term:
    monomials = []
    for exponents, coefficient in zip(polynomial.monoms(), polynomial.coeffs(), strict=True):
        factors, size = _powers(atoms, exponents), abs(coefficient)
        monomial = product(factors if size == 1 else (number(size), *factors))
        monomials.append(monomial if coefficient > 0 else -monomial)
    return total(monomials)
