"""The error for input that cannot be read."""

from __future__ import annotations

from ..kernel.errors import BernsteinError

_CONTEXT = 60  # characters shown on each side of the place


class ReadError(BernsteinError):
    """What is wrong and how to mend it, with a caret under the place."""

    def __init__(self, problem: str, text: str = "", position: int = 0) -> None:
        super().__init__(problem, text, position)
        self.problem, self.text, self.position = problem, text, position

    def __str__(self) -> str:
        if not self.text:
            return self.problem
        start, end = max(0, self.position - _CONTEXT), self.position + _CONTEXT
        before = ("..." if start else "") + self.text[start : self.position]
        line = before + self.text[self.position : end] + ("..." if end < len(self.text) else "")
        shown = "".join(character if character.isprintable() else " " for character in line)
        return f"{self.problem}\n  {shown}\n  {' ' * len(before)}^"


COLLAPSED = (
    "the relation became {} before it could be checked. Python and SymPy decide `a == b`, closed comparisons and"
    ' what follows from a symbol\'s assumptions as they build them: write it as text, "a == b", or use Eq(a, b)'
)
INEXACT = (
    '{} is a floating-point number, and claims are exact. Write Rational(8, 3) for 8/3, or use text: "8/3", "0.05"'
)
