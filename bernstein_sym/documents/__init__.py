"""Finds the formulas of a .tex or .md file, and makes steps of them."""
