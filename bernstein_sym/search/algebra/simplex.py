"""Exact linear programming, by the revised simplex method in whole numbers.

A floating-point solver would take longer to load than these small problems take to solve, and its answer
would still have to be made exact.
"""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq, fmpz, fmpz_mat


def nonnegative_solution(columns: fmpz_mat, on_step: Callable[[], None]) -> dict[int, fmpq] | None:
    """Weights, none negative, for which the columns add up to the first unit vector. Each row holds a column."""
    size, rows = columns.ncols(), columns.tolist()
    lengths = [float(sum(int(entry) ** 2 for entry in row) or 1) ** 0.5 for row in rows]
    # The inverse of the basis is `inverse / scale`. It starts as artificial columns, which have a cost of 1.
    inverse, scale = fmpz_mat(size, size, [int(i == j) for i in range(size) for j in range(size)]), fmpz(1)
    basis: list[int | None] = [None] * size
    while True:
        on_step()
        prices = fmpz_mat(1, size, [int(column is None) for column in basis]) * inverse
        if not prices[0, 0]:
            return {
                column: fmpq(inverse[i, 0], scale)
                for i, column in enumerate(basis)
                if column is not None and inverse[i, 0]
            }
        gains = [(gain, j) for j, gain in enumerate((columns * prices.transpose()).entries()) if gain > 0]
        if not gains:
            return None
        shift = max(int(max(gains)[0].bit_length()) - 60, 0)
        entering = max(gains, key=lambda pair: int(pair[0] >> shift) / lengths[pair[1]])[1]
        direction = inverse * fmpz_mat(size, 1, rows[entering])
        leaving = _leaving(inverse, direction.entries())
        pivot, row = direction[leaving, 0], fmpz_mat(1, size, [inverse[leaving, j] for j in range(size)])
        direction[leaving, 0] = pivot - scale
        inverse, scale = (inverse * pivot - direction * row) / scale, pivot
        basis[leaving] = entering


def _leaving(inverse: fmpz_mat, direction: list[fmpz]) -> int:
    """The ratio test. Ties are broken by the further columns of the inverse, so that no basis comes twice."""
    rows = [i for i, entry in enumerate(direction) if entry > 0]
    for j in range(inverse.ncols()):
        ratios = [fmpq(inverse[i, j], direction[i]) for i in rows]
        least = min(ratios)
        rows = [i for i, ratio in zip(rows, ratios, strict=True) if ratio == least]
        if len(rows) == 1:
            break
    return rows[0]
