"""How many test examples certify an error rate? Every formula and number of paper.tex comes from here.

After a change, run  bernstein-sym export bounds.py -o constants.tex
"""

from bernstein_sym import chain, define, derive, lemma, monotone

# The setting of the worked example. Change one, and the paper follows.
models = define("M_0 = 20")
risk = define("delta_0 = 0.05")
accuracy = define("epsilon_0 = 0.01")
error_rate = define("V_0 = 0.02")
test_size = define("n_0 = 5000")

best_exponent = derive.minimum("n*lambda**2/8 - lambda*n*epsilon", over="lambda", given="n > 0")
exponent = define("psi(n, epsilon)", best_exponent)

range_size = derive.threshold("M*exp(psi(n, epsilon)) <= delta", on="n", given="M >= 1, 0 < delta < 1, epsilon > 0")
size_from_range = define("N(M, delta, epsilon)", range_size)

best_radius = derive.minimum(
    "3*V*lambda/(6 - 2*lambda) + t/(n*lambda)",
    over="lambda",
    given="V > 0, t > 0, n > 0, 0 < lambda < 3",
    why="Every `lambda` gives a valid radius, and we take the least.",
)
radius = define("rho(V, t, n)", best_radius)

radius_increases = lemma(
    "rho(V, t, n) <= rho(U, t, n)",
    given="0 < V <= U, t > 0, n > 0",
    by=monotone("U", start="V"),
    why="The radius grows with the variance, so an upper bound may stand in for it.",
)
enough = chain(
    "rho(V, t, n)",
    ("<=", "epsilon/2 + t/(3*n)", "Let `n` be so large that each term is at most half of `epsilon`."),
    ("<=", "epsilon"),
    given="V > 0, t > 0, epsilon > 0, n >= 8*V*t/epsilon**2, n >= 2*t/(3*epsilon)",
)

level = define("t_0 = log(M_0/delta_0)")
needed = define("N_0 = ceiling(N(M_0, delta_0, epsilon_0))")
achieved = define("rho_0 = rho(V_0, t_0, n_0)")
saving = define("S_0 = N_0/n_0")
test_size_suffices = lemma("rho_0 <= epsilon_0")
