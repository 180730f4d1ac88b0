"""Turns what a paper or its notes print, in LaTeX or Markdown, into steps to check."""
