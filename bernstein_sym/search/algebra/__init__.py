"""Polynomial inequalities, with every function value taken for an unknown of its own."""
