"""What the readers refuse as too large, and the exact reading of a numeral within those limits."""

from __future__ import annotations

from flint import arb, fmpq, fmpz

from ..kernel.balls import enclosure, precision
from ..kernel.terms import Term, number, unfold
from .errors import ReadError

MAX_LENGTH = 100_000  # characters in one formula
MAX_NESTING = 100  # brackets, signs and exponents inside one another
MAX_DIGITS = 10_000  # of a numeral, and the size of its power of ten


def numeral(typed: str) -> Term:
    """The exact value of `12`, `0.05` or `1e-400`. A decimal keeps its spelling."""
    mantissa, _, exponent = typed.lower().partition("e")
    if len(mantissa) > MAX_DIGITS or len(exponent) > 8 or abs(int(exponent or 0)) > MAX_DIGITS:
        raise ReadError(f"a number may have {MAX_DIGITS} digits, and a power of ten up to {MAX_DIGITS}")
    whole, _, decimals = mantissa.partition(".")
    if not decimals and not exponent:
        return number(fmpz(whole))
    spelling = (
        (whole.lstrip("0") or whole[:1]) + f".{decimals}" * bool(decimals) + f"e{int(exponent or 0)}" * bool(exponent)
    )
    return number(fmpz(whole + decimals) * fmpq(10) ** (int(exponent or 0) - len(decimals)), spelling)


def is_huge(constant: Term) -> bool:
    """Whether a closed term is surely larger than any numeral, as the exponent of 9**9**9**9 is."""
    with precision(64):
        return bool(abs(enclosure(unfold(constant), {})) > arb(10) ** MAX_DIGITS)
