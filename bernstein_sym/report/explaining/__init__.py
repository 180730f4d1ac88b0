"""Turns a certificate into a proof that a person can read."""
