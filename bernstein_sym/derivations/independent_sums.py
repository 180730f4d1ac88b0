"""Chernoff's method for a sum of independent terms, done once for every tail bound in the library.

Bound the moment generating function of each term, multiply the bounds, and apply Markov's inequality to the
exponential of the sum. Main statement: `tail_of_sum`.
"""

from bernstein_sym import lemma
from bernstein_sym.probability import chernoff, independence, index, let, random, sequence

random("X[i]")
sequence("psi[i]")
index("i", 1, "n")
let("S = Sum(X[i], i)")

TERMS = ["independent(X[i], i)", "E[exp(lam*X[i])] <= exp(psi[i])"]

mgf_of_sum = lemma(
    "E[exp(lam*S)] <= exp(Sum(psi[i], i))",
    given=TERMS,
    by=independence(),
    why="The exponential of a sum is a product, and the mean of independent factors is the product of their means.",
)
tail_of_sum = lemma(
    "Prob(S >= s) <= exp(Sum(psi[i], i) - lam*s)",
    given=[*TERMS, "lam >= 0"],
    by=chernoff("lam"),
    using=[mgf_of_sum],
    why="Where the sum reaches `s`, the exponential `exp(lam*(S - s))` is at least 1.",
)
