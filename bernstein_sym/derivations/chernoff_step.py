"""The one inequality between numbers that Chernoff's method needs."""

from bernstein_sym import cases, lemma

indicator_below_exponential = lemma(
    "Ind(y >= s) <= exp(-lam*s)*exp(lam*y)",
    given="lam >= 0",
    by=cases("y >= s"),
    why="The exponential is positive everywhere, and at least 1 from `s` on.",
)
