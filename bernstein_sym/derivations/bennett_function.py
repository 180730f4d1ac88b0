"""Bennett's function `h` is the Legendre transform of `exp(lam) - 1 - lam`.

It appears when Chernoff's method picks its best parameter. Main statement: `bennett_exponent`.
"""

from bernstein_sym import define, derive, lemma

poisson_transform = derive.maximum(
    "lam*u - (exp(lam) - 1 - lam)",
    over="lam",
    given="u > -1",
    why="The function is concave in `lam`, so it is largest where its slope vanishes.",
)
h = define("h(u)", poisson_transform)

h_slope = derive(
    "Derivative(h(u), u)",
    given="u > -1",
    why="As for any Legendre transform, the slope is the point at which the maximum is attained.",
)
chernoff_exponent = derive.minimum(
    "v*(exp(lam*b) - 1 - lam*b)/b**2 - lam*s",
    over="lam",
    given="b > 0, v > 0, s > 0, lam > 0",
    why="A sum with variance `v` exceeds `s` with probability at most the exponential of this, for any `lam`.",
)
lam_star = define("lam_star(b, s, v)", chernoff_exponent.at)

lam_star_positive = lemma(
    "lam_star(b, s, v) > 0",
    given="b > 0, v > 0, s > 0",
    why="The logarithm is taken of a number above 1, so Chernoff's method may use this parameter.",
)
bennett_exponent = lemma(
    "v*(exp(lam_star(b, s, v)*b) - 1 - lam_star(b, s, v)*b)/b**2 - lam_star(b, s, v)*s == -v*h(b*s/v)/b**2",
    given="b > 0, v > 0, s > 0",
    why="The best exponent is `h` again, with the deviation measured in units of `v/b`.",
)
bennett_exponent_without_variance = lemma(
    "v*h(b*s/v)/b**2 >= 0",
    given="b > 0, v >= 0, s > 0",
    expect="undefined",
    why="Bennett's bound has no value at `v = 0`, so that case needs an argument of its own.",
)
