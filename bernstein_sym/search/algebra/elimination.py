"""Refutes a system of polynomial relations by eliminating its unknowns one after another.

An equation is solved; an unknown that occurs linearly goes by Fourier and Motzkin's method; a quadratic by its
discriminant; any other by the signs of the coefficients between its bounds. Where a sign is needed and is not
known, the proof splits into cases.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from flint import fmpq

from ...kernel.logic import cases
from ...kernel.ratio import Polynomial
from ...kernel.terms import FALSE, NEGATIVE, NULL, POSITIVE, Term
from ..effort import Stuck
from .known import Known, Refutation, either, sign_of, sum_of
from .systems import NONZERO, Ends, System, coefficients_between, expansion

SAMPLES = 6
MAX_PAIRS = 40


class Solvable(Exception):
    """The system has a solution, so no other move is worth making."""


class Move(NamedTuple):
    cost: float
    exact: bool  # it loses no information
    make: Callable[[int], Refutation | None]  # given the count of work at which to stop


def refute(system: System, limit: int) -> Refutation | None:
    """Raises Solvable, or returns None once the space's count of work reaches the limit."""
    space = system.space
    if system.refutation:
        return system.refutation
    if not system.others:
        raise Solvable
    space.spend(1)
    for move in _moves(system):
        if system.refutation or space.work >= limit:
            break
        try:
            if refutation := move.make(limit - (limit - space.work) // (8 if move.exact else 2)):
                return refutation
        except Solvable:
            if move.exact:
                raise
        except Stuck:
            pass
    return system.refutation


def shown(system: System, polynomial: Polynomial, signs: int, limit: int) -> Known | None:
    """That a polynomial has these signs."""
    known = system.sign(polynomial)
    if not known.signs & ~signs or not known.signs & signs:
        return known if known.signs & signs else None
    denial = system.space.assumed(polynomial, ~signs & (NONZERO | NULL))
    try:
        refutation = refute(system.changed(added=[denial]), limit)
    except Solvable:
        return None
    return system.space.denied(denial, refutation) if refutation else None


def by_cases(
    formula: Callable[[], Term], branches: Sequence[tuple[int, Callable[[], Refutation | None]]]
) -> Refutation | None:
    """Refute a formula's case and its negation's, each given as (its assumption, the search in it)."""
    found, rests_on = [], 0
    for assumption, search in branches:
        refutation = search()
        if not refutation or not refutation.rests_on & assumption:
            return refutation
        found.append(refutation)
        rests_on |= refutation.rests_on & ~assumption
    return Refutation(rests_on, lambda: cases(FALSE, either(formula()), [case.fact() for case in found]))


def _split(system: System, polynomial: Polynomial, limit: int) -> Refutation | None:
    space = system.space
    first = POSITIVE if system.sign(polynomial).signs & POSITIVE else NEGATIVE
    sides = [space.assumed(polynomial, signs) for signs in (first, first ^ (NONZERO | NULL))]

    def search(side: Known) -> Refutation | None:
        return refute(system.assuming(side), limit)

    return by_cases(partial(space.formula, polynomial, first), [(s.rests_on, partial(search, s)) for s in sides])


def _splitting(system: System, polynomial: Polynomial, cost: float) -> Iterator[Move]:
    """Split on the simplest factor whose sign is open."""
    if not polynomial.is_constant():
        factors = [factor for factor, _ in system.space.factors(polynomial)[1]]
        if open_factors := [f for f in factors if system.sign(f).signs not in (NEGATIVE, NULL, POSITIVE)]:
            yield Move(cost, True, partial(_split, system, min(open_factors, key=len)))


def _after(
    system: System, dropped: Sequence[Known], added: Callable[[], Sequence[Known]], limit: int
) -> Refutation | None:
    return refute(system.changed(dropped, added()), limit)


def _reduced(system: System, known: Known, equation: Known, i: int, lead: Known) -> Known:
    """A relation with the high powers of an unknown taken out by an equation, whose leading coefficient is positive."""
    space, n, d = system.space, equation.degrees[i], known.degrees[i]
    x, polynomial = space.unknowns[i], known.polynomial
    power = lead ** (d - n + 1)
    rest, quotient = polynomial * power.polynomial, space.ring.constant(0)
    for k in range(d, n - 1, -1):
        step = (rest // x**k) / lead.polynomial * x ** (k - n)
        rest, quotient = rest - step * equation.polynomial, quotient + step
    return sum_of([known * power, space.free(-quotient) * equation])


def solved(system: System, equation: Known, i: int, lead: Known) -> System:
    """The system after an equation, with a leading coefficient of strict sign, is used on an unknown."""
    n = equation.degrees[i]
    others = [known for known in system.about(i) if known is not equation and known.degrees[i] >= n]
    positive, lead = equation.scaled(lead.direction), lead.scaled(lead.direction)
    added = [_reduced(system, known, positive, i, lead) for known in others]
    return system.changed([*others, equation] if n == 1 else others, added)


def _with_equations(system: System) -> Iterator[Move]:
    def make(equation: Known, i: int, lead: Known, limit: int) -> Refutation | None:
        return refute(solved(system, equation, i, lead), limit)

    for equation in [known for known in system.others if known.signs == NULL]:
        for i, n in equation.degrees.items():
            powers = [k.degrees[i] for k in system.others if k is not equation and k.degrees.get(i, 0) >= n]
            if n > 1 and (not powers or _would_undo(system, equation, i)):
                continue
            lead = system.sign(equation.parts(i)[-1])
            growth = sum(power**2 for power in powers) * len(equation.polynomial) / 20 + len(lead.degrees) / 4
            if lead.strict:
                yield Move(growth - (20 if n == 1 else 5), n == 1, partial(make, equation, i, lead))
            elif n == 1:
                yield from _splitting(system, lead.polynomial, growth + (5 if lead.direction else 15))


def _would_undo(system: System, equation: Known, i: int) -> bool:
    """Of the unknowns of an equation that none is linear in, only one is reduced, lest they take turns."""
    pure = [j for j in equation.degrees if j > i and equation.degrees[j] > 1]
    return any(system.sign(equation.parts(j)[-1]).strict for j in pure)


def _widths(lows: Sequence[tuple[Known, Known]], highs: Sequence[tuple[Known, Known]]) -> list[Known]:
    return [sum_of([low * down, high * up]) for low, up in lows for high, down in highs]


def _power_gap(smaller: Known, gap: Known, n: int) -> Known:
    """(smaller + gap)**n - smaller**n, where neither is negative."""
    larger = sum_of([smaller, gap])
    mixed = [larger**k * smaller ** (n - 1 - k) for k in range(1, n - 1)]
    return gap * sum_of([larger ** (n - 1), *mixed, smaller ** (n - 1)])


class _Occurrences:
    """The relations in which one unknown occurs, as what is not negative."""

    def __init__(self, system: System, i: int) -> None:
        self.system, self.i, self.all = system, i, system.about(i)
        self.lows: list[tuple[Known, Known]] = []  # (distance, the size of its slope)
        self.highs: list[tuple[Known, Known]] = []
        self.hard: list[Known] = []
        self.exact = True
        for known in self.all:
            if known.signs == NONZERO:
                self.exact = False
            elif known.degrees[i] == 1 and known.signs != NULL and (slope := system.sign(known.parts(i)[1])).strict:
                side = self.lows if slope.direction == known.direction else self.highs
                side.append((known.scaled(known.direction), slope.scaled(slope.direction)))
            else:
                self.hard.append(known)

    def widths(self) -> list[Known]:
        return _widths(self.lows, self.highs)

    def linear_move(self) -> Move:
        pairs = len(self.lows) * len(self.highs)
        sizes = sum(len(slope.polynomial) - slope.polynomial.is_constant() for _, slope in self.lows + self.highs)
        cost = pairs - len(self.lows) - len(self.highs) + sizes / 2 if pairs else -30
        return Move(min(cost, 9 + cost / 4), self.exact, partial(_after, self.system, self.all, self.widths))

    def _by_powers(self) -> Iterator[Move]:
        """Relations that are linear in one power of the unknown bound that power, as do the bounds raised to it."""
        system, space, i, n = self.system, self.system.space, self.i, self.hard[0].degrees[self.i]
        if n == 1 or any(known.degrees[i] != n or any(known.parts(i)[1:-1]) for known in self.hard):
            return
        leads = [system.sign(known.parts(i)[-1]) for known in self.hard]
        if unsure := [lead for lead in leads if not lead.strict]:
            yield from _splitting(system, unsure[0].polynomial, 14)
            return
        # Each bound reads  slope*x >= value  or  -slope*x >= value.
        bounds = [(side, *bound) for side, own in ((1, self.lows), (-1, self.highs)) for bound in own]
        values = [system.sign(-distance.parts(i)[0]) for _, distance, _ in bounds]
        away = [(bound, value) for bound, value in zip(bounds, values, strict=True) if not value.signs & NEGATIVE]
        if not away and (bounds or n % 2):
            yield from _splitting(system, space.unknowns[i], 14)
            return
        side, size = 1, space.free(space.unknowns[i])
        if away:
            (side, distance, slope), value = away[0]
            size = sum_of([distance, value]) / slope
        lows, highs = [(size**n, space.free(space.ring.constant(1)))], []
        for (own, distance, slope), value in zip(bounds, values, strict=True):
            if own != side:
                highs.append((_power_gap(size * slope, distance, n), slope**n))
            elif not value.direction:
                yield from _splitting(system, value.polynomial, 11)
                return
            elif value.signs & POSITIVE:
                lows.append((_power_gap(value, distance, n), slope**n))
        rising, falling = [], []
        for known, lead in zip(self.hard, leads, strict=True):
            for direction in (1, -1) if known.signs == NULL else (known.direction,):
                bound = known.scaled(direction), lead.scaled(lead.direction)
                (rising if direction * lead.direction * side**n > 0 else falling).append(bound)

        def added() -> list[Known]:
            return [*self.widths(), *_widths(lows + rising, falling), *_widths(rising, highs)]

        cost = len(self.hard) * (len(self.all) - 1) / 2 + sum(len(value.polynomial) for value in values) / 4
        yield Move(min(cost, 9), self.exact, partial(_after, system, self.all, added))

    def nonlinear_moves(self) -> Iterator[Move]:
        system, i = self.system, self.i
        yield from self._by_powers()
        for target in self.hard:
            n = target.degrees[i]
            cost = 8 + 2 * n + 8 * (len(self.hard) - 1) + (0 if target.rests_on else 4)
            for side in (1, -1) if target.signs == NULL else (target.direction,):
                below = target.scaled(-side)  # it is not positive
                if n == 2:
                    yield from self._quadratic_moves(below, cost)
                for ends in self._ends():
                    one_sided = not (ends[0] and ends[1]) and bool(self.lows and self.highs)
                    yield Move(cost + 3 * one_sided, False, partial(self._by_coefficients, below, ends))
            if n == 1:
                yield from _splitting(system, target.parts(i)[1], cost + 2 - 8 * (len(self.hard) > 1))
        for side in (self.lows, self.highs):
            if len(side) > 1:
                (first, up), (second, down) = side[-2:]
                yield from _splitting(
                    system, first.polynomial * down.polynomial - second.polynomial * up.polynomial, 30
                )
        yield from self._cancelling_moves()
        yield from self._ordering_moves()

    def _ordering_moves(self) -> Iterator[Move]:
        """Put in order two unknowns in which a relation is symmetric."""
        unknowns, i, target = self.system.space.unknowns, self.i, self.hard[-1]
        for j, n in target.degrees.items():
            if j > i and n == target.degrees[i] > 2:
                swap = [unknowns[{i: j, j: i}.get(k, k)] for k in range(len(unknowns))]
                symmetric = target.polynomial.compose(*swap) == target.polynomial
                if symmetric and not self.system.sign(gap := unknowns[i] - unknowns[j]).direction:
                    yield from _splitting(self.system, gap, 9.5)
                    return

    def _ends(self) -> Iterator[tuple[tuple[Known, Known] | None, tuple[Known, Known] | None]]:
        """Bounds that move with other unknowns come first: they say more."""
        yield from ((low, high) for low in self.lows[::-1] for high in self.highs[::-1])
        yield from ((low, None) for low in self.lows[::-1])
        yield from ((None, high) for high in self.highs[::-1])

    def _by_coefficients(
        self, below: Known, bounds: tuple[tuple[Known, Known] | None, tuple[Known, Known] | None], limit: int
    ) -> Refutation | None:
        system, (low, high) = self.system, bounds
        width = (low or high or (None, None))[1]
        if low and high:
            width = sum_of([low[0] * high[1], high[0] * low[1]])
            glance = system.sign(width.polynomial)
            width = glance if glance.signs == POSITIVE else width
            if not width.strict:
                return _split(system.changed(added=[width]), width.polynomial, limit) if glance.signs != NULL else None
        rest = self._rest()
        if rest.refutation:
            return rest.refutation
        wanted = bool(below.signs & NULL)

        def sign(coefficient: Polynomial, decisive: bool) -> Known | None:
            positive = shown(rest, coefficient, POSITIVE, limit) if wanted and decisive else None
            return positive or shown(rest, coefficient, POSITIVE | NULL, limit)

        ends: Ends = (low[0] if low else None, high[0] if high else None, width)
        found = expansion(system.space, below.parts(self.i), self.i, ends, sign)
        if not found or found[0].signs & (scaled := below * found[1]).signs:
            return None
        return scaled.against(found[0])

    def _rest(self) -> System:
        if "rest" not in self.__dict__:
            self.rest = self.system.changed(self.all, self.widths())
        return self.rest

    def _quadratic_moves(self, below: Known, cost: float) -> Iterator[Move]:
        system, space = self.system, self.system.space
        _, b, a = parts = below.parts(self.i)
        bend, alone = system.sign(a), len(self.all) == 1
        if bend.signs == POSITIVE:

            def discriminant() -> list[Known]:
                square = space.free(2 * a * space.unknowns[self.i] + b) ** 2
                return [sum_of([square, (below * bend).scaled(-4)]), *self.widths()]

            yield Move(cost - (10 if alone else 1), alone, partial(_after, system, self.all, discriminant))
        elif bend.signs == NEGATIVE and alone and below.signs != NULL:
            yield Move(-30, True, partial(_after, system, self.all, list))
        elif not bend.strict:
            yield from _splitting(system, a, cost + 8)
        for low, high in self._ends() if bend.signs == POSITIVE else ():
            middle = coefficients_between(
                space, parts, self.i, (low[0] if low else None, high[0] if high else None, None)
            )
            yield from _splitting(system, middle[1], cost + 9) if len(middle) > 1 else ()
            break

    def _cancelling_moves(self) -> Iterator[Move]:
        """Add two relations of one degree so that their highest powers cancel."""
        system, i, by_side = self.system, self.i, {1: [], -1: []}  # type: ignore[var-annotated]
        for known in self.hard if len(self.hard) > 1 else ():
            lead = system.sign(known.parts(i)[-1])
            for side in ((1, -1) if known.signs == NULL else (known.direction,)) if lead.direction else ():
                by_side[side * lead.direction].append((known, known.scaled(side), lead.scaled(lead.direction)))
        for first, rising, up in by_side[1]:
            for second, falling, down in by_side[-1]:
                if first is not second and first.degrees[i] == second.degrees[i]:
                    total = sum_of([rising * down, falling * up])
                    for dropped in (first, second):
                        yield Move(13, False, partial(_after, system, [dropped], partial(list, [total])))

    def bisection(self) -> Iterator[Move]:
        """Cut the range in two: at its middle, or where the first and last powers balance."""
        space, i = self.system.space, self.i
        x = space.unknowns[i]
        low, high = (side[-1][0].parts(i) if side else None for side in (self.lows, self.highs))
        target = max(self.hard, key=lambda known: known.degrees[i])
        cuts = [(36.0, x)]
        if balance := _balance(target.parts(i)):
            cuts.append((38, balance[1] * x - balance[0]))
        if low and high:
            middle = 2 * low[1] * high[1] * x + low[0] * high[1] + high[0] * low[1]
            width = float(min(sum(map(abs, self.widths()[-1].polynomial.coeffs()), fmpq(0)), fmpq(10**9)))
            cuts.append(((40 if low[0].is_constant() and high[0].is_constant() else 39) + 1 / (1 + width), middle))
        elif end := low or high:
            offset = end[0] if not end[0].is_constant() else -abs(sum(end[0].coeffs(), fmpq(0))) - 1
            cuts.append((39.5 if end[0].is_constant() else 39, end[1] * x + end[0] + offset))
        for cost, cut in cuts:
            if not self.system.sign(cut).direction:
                yield from _splitting(self.system, cut, cost)
                return


def _balance(parts: Sequence[Polynomial]) -> tuple[Polynomial, Polynomial] | None:
    """A quotient of monomials at which the lowest and the highest power of an unknown are of one size."""
    n, context = len(parts) - 1, parts[0].context()
    gaps = (
        [int(a - b) for a, b in zip(parts[0].monoms()[-1], parts[-1].monoms()[-1], strict=True)]
        if len(parts[0])
        else []
    )
    if not any(gaps) or any(gap % n for gap in gaps):
        return None
    up, down = (context.from_dict({tuple(max(side * gap // n, 0) for gap in gaps): 1}) for side in (1, -1))
    return up, down


def _moves(system: System) -> Iterator[Move]:
    """The cheapest first. Those that cost nothing are offered before the others are looked for."""
    moves = sorted(_with_equations(system), key=lambda move: move.cost)
    while moves and moves[0].cost < 0:
        yield (move := moves.pop(0))
        if move.exact:
            moves = [move._replace(cost=move.cost + 35) for move in moves]
            break
    highest: dict[int, int] = {}
    for known in system.others:
        for i, n in known.degrees.items():
            highest[i] = highest.get(i, 0) + n * n
    unknowns = []
    for i in sorted(highest, key=highest.__getitem__):
        occurrences = _Occurrences(system, i)
        if occurrences.hard:
            unknowns.append(occurrences)
        elif len(occurrences.lows) * len(occurrences.highs) <= MAX_PAIRS:
            move = occurrences.linear_move()
            if move.cost <= 0:
                yield move
                if move.cost < -20 and move.exact:
                    return
            else:
                moves.append(move)
    for known in system.others:
        if known.signs == NONZERO:
            moves += _splitting(system, known.polynomial, 25)
        elif known.polynomial.total_degree() > 1 and len(system.space.factors(known.polynomial)[1]) > 1:
            moves += _splitting(system, known.polynomial, 4 if known.rests_on else 12)
    moves.sort(key=lambda move: move.cost)
    if moves and moves[0].cost < 8:
        yield moves.pop(0)
    _sample(system)
    unknowns = [own for own in unknowns if system.space.atoms[own.i].variables] or unknowns  # constants go last
    for occurrences in unknowns:
        moves += occurrences.nonlinear_moves()
    moves.sort(key=lambda move: move.cost)
    yield from moves
    cuts = [move for occurrences in unknowns for move in occurrences.bisection()]
    yield from sorted(cuts, key=lambda move: move.cost)[:1]


def _sample(system: System) -> None:
    for seed in range(SAMPLES) if all(known.signs != NULL for known in system.others) else ():
        point = system.point(seed)
        if all(sign_of(known.polynomial(*point)) & known.signs for known in system.others):
            raise Solvable
