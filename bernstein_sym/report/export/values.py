"""Decimals for an export, with every digit right."""

from __future__ import annotations

from functools import lru_cache

from ...kernel.errors import BernsteinError
from ...kernel.terms import Term
from ...search.evaluation import NoValue, decimal
from .catalogue import Item

_WHOLE_DIGITS = 15


@lru_cache(maxsize=8)
def _whole(form: Term) -> int | None:
    low = decimal(form, _WHOLE_DIGITS, "down")
    is_whole = low.adjusted() < _WHOLE_DIGITS and low == int(low) == decimal(form, _WHOLE_DIGITS, "up")
    return int(low) if is_whole else None


def decimal_of(item: Item, digits: int, rounding: str) -> str:
    """So many significant digits of a closed form without variables. A whole number, such as a sample size, has all."""
    form = item.closed_form or item.formula
    try:
        if (whole := _whole(form)) is not None:
            return str(whole)
        value = decimal(form, digits, rounding)
    except NoValue as error:
        raise BernsteinError(f"{item.name} cannot be exported: {error}") from None
    return f"{value:f}" if -6 <= value.adjusted() < 9 else f"{value:e}".replace("e+", "e")
