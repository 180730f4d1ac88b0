"""Random variables, and the arguments that prove theorems about them. `docs/probability.md` is the manual."""

from .authoring.models import model
from .authoring.probability.arguments import (
    apply,
    argue,
    chernoff,
    dominated,
    expectation,
    independence,
    jensen,
    markov,
    on_event,
    taking,
    union_bound,
    vanishes,
)
from .authoring.probability.names import index, let, random, sequence

__all__ = [
    "apply",
    "argue",
    "chernoff",
    "dominated",
    "expectation",
    "independence",
    "index",
    "jensen",
    "let",
    "markov",
    "model",
    "on_event",
    "random",
    "sequence",
    "taking",
    "union_bound",
    "vanishes",
]
