"""The trusted part: terms, the rules that derive facts, and the verdicts that facts support."""
