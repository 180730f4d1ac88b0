"""Collects steps and checks them: workers, time limits, kept certificates."""
