"""A proof about random variables, told by its milestones."""

from __future__ import annotations

from ..prose import Line
from .narrator import Narrator


def digest(narrator: Narrator) -> list[Line]:
    return narrator.proof()
