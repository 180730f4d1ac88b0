"""How a failure probability `delta` is shared among candidates: one with weight `w` is held to the level `t`."""

from bernstein_sym import define, derive, lemma

weighted_level = derive.threshold(
    "exp(-t) <= delta*w",
    on="t",
    given="delta > 0, w > 0",
    why="A candidate with weight `w` may fail with probability `delta*w`.",
)
level = define("level(delta, w)", weighted_level)

level_positive = lemma(
    "level(delta, w) > 0",
    given="0 < delta < 1, 0 < w <= 1",
    why="The share is below 1, so the tail bound applies at this level.",
)
level_of_equal_weights = lemma(
    "level(delta, 1/M) == log(M/delta)",
    given="delta > 0, M >= 1",
    why="With `M` equal weights, the price of the union bound is `log(M)`.",
)
equal_shares_add_up = lemma(
    "M*exp(-log(M/delta)) == delta",
    given="delta > 0, M >= 1",
    why="The `M` failure probabilities then use up `delta` exactly.",
)
