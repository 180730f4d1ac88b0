"""Closed forms, statements, values and derivations, written for a paper or an experiment."""
