"""Lessons and exercises. A teacher arranges checked steps among prose, plots, worked examples and questions."""

from .exercises import exercise, question
from .lessons import Lesson, curves, example

__all__ = ["Lesson", "curves", "example", "exercise", "question"]
