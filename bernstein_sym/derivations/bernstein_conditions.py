"""Where a Bernstein condition, `Var(Z) <= B*E[Z]**beta`, comes from.

`Z` is the loss of a predictor `f[X]` less that of the best predictor, and `eta` is the mean of the label given `X`.
Main statements: `margin_gap`, `tsybakov`, `squared_loss` and `sharper_squared_loss`.
"""

from bernstein_sym import cases, lemma
from bernstein_sym.derivations.loss_identities import squared_loss_best_constant, squared_loss_square
from bernstein_sym.probability import apply, argue, expectation, let, random, sequence

random("X, Y")
sequence("f[x]")
let("eta = E[Y | X]")
let("bayes = Ind(eta >= 1/2)")
let("margin = Abs(2*eta - 1)")
let("differs = Ind(f[X] != bayes)")
let("Z = Ind(f[X] != Y) - Ind(bayes != Y)")

BINARY = ["Y == 0 or Y == 1", "f[X] == 0 or f[X] == 1"]

conditional_excess_loss = lemma(
    "E[Z | X] == margin*differs",
    given=BINARY,
    by=expectation("Z == (f[X] - bayes)*(1 - 2*Y)", given="X"),
    why="The excess loss is linear in the label, with coefficients that `X` fixes.",
)
excess_risk = lemma(
    "E[Z] == E[margin*differs]",
    given=BINARY,
    by=expectation(conditional_excess_loss),
    why="Each disagreement with the Bayes rule costs the margin at that point.",
)
bayes_rule_is_best = lemma("E[Z] >= 0", given=BINARY, using=[excess_risk], why="So no classifier has a smaller risk.")
variance_below_disagreement = lemma(
    "Var(Z) <= E[differs]",
    given=BINARY,
    by=expectation("Z**2 == differs"),
    why="Where two classifiers disagree exactly one is wrong, and elsewhere their losses cancel.",
)
disagreement_is_costly = lemma(
    "E[Z] >= kappa*E[differs]",
    given=[*BINARY, "margin >= kappa"],
    by=expectation("margin*differs >= kappa*differs"),
    using=[excess_risk],
    why="With a gap, each disagreement costs at least `kappa`.",
)
margin_gap = lemma(
    "Var(Z) <= E[Z]/kappa",
    given=[*BINARY, "margin >= kappa, kappa > 0"],
    using=[variance_below_disagreement, disagreement_is_costly],
    why="So the condition holds with `beta = 1` and `B = 1/kappa`.",
)

NOISE = ["ForAll(Prob(margin <= u) <= C*u**a, u, u > 0)", "a > 0, C > 0"]
let("level = (d/((1 + a)*C))**(1/a)")

disagreement_at_level = lemma(
    "E[differs] <= E[Z]/u + C*u**a",
    given=[*BINARY, *NOISE, "u > 0"],
    by=expectation("differs <= margin*differs/u + Ind(margin <= u)"),
    using=[excess_risk],
    why="A disagreement either costs at least `u`, or falls where the margin is below `u`.",
)
solved_for_disagreement = lemma(
    "d <= (1 + 1/a)*(a*C)**(1/(1 + a))*r**(a/(1 + a))",
    given="r >= a/(1 + a)*d*level, d > 0, a > 0, C > 0",
    why="At this level the noise takes the share `1/(1 + a)` of `d`. Solve for `d` by taking logarithms.",
)
tsybakov = lemma(
    "Var(Z) <= (1 + 1/a)*(a*C)**(1/(1 + a))*E[Z]**(a/(1 + a))",
    given=[*BINARY, *NOISE],
    by=argue(
        bayes_rule_is_best,
        cases(
            "E[differs] <= 0",
            (
                "E[differs] > 0",
                argue(
                    apply(disagreement_at_level, u="(E[differs]/((1 + a)*C))**(1/a)"),
                    apply(solved_for_disagreement, d="E[differs]", r="E[Z]"),
                ),
            ),
        ),
    ),
    using=[variance_below_disagreement],
    why="Choose the level `u` at which the two parts balance. The condition holds with `beta = a/(1 + a)`.",
)

let("L = (f[X] - Y)**2 - (eta - Y)**2")
UNIT = ["0 <= Y <= 1", "0 <= f[X] <= 1"]

regression_within_range = lemma("0 <= eta <= 1", given="0 <= Y <= 1", why="A mean of values in [0, 1] lies there too.")
squared_excess_risk = lemma(
    "E[L] == E[(f[X] - eta)**2]",
    given=UNIT,
    by=expectation("E[L | X] == (f[X] - eta)**2"),
    why="Given `X`, the cross term has mean zero.",
)
squared_loss = lemma(
    "Var(L) <= 4*E[L]",
    given=UNIT,
    by=expectation(apply(squared_loss_square, f="f[X]", g="eta", y="Y")),
    using=[regression_within_range],
    why="The square of the excess loss is at most four times the square of the error.",
)
conditional_second_moment = lemma(
    "E[L**2 | X] <= 4*(f[X] - eta)**2/3",
    given=UNIT,
    by=argue(
        expectation("Y**2 <= Y", given="X"),
        "E[L**2 | X] == (f[X] - eta)**2*((f[X] - eta)**2 + 4*Var(Y | X))",
        apply(squared_loss_best_constant, f="f[X]", m="eta"),
    ),
    why="A label with mean `eta` has variance at most `eta*(1 - eta)`.",
)
sharper_squared_loss = lemma(
    "Var(L) <= 4*E[L]/3",
    given=UNIT,
    by=expectation(conditional_second_moment),
    why="So the constant 4 can be lowered to 4/3.",
)
