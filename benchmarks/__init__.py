"""Measurements for docs/benchmarks.md. Linux only."""
