"""Finds proofs and witnesses. Nothing here is trusted: every fact comes from a rule of the kernel."""
