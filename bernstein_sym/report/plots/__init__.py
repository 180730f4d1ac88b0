"""Plots as SVG. They are drawn directly: a lesson has dozens, and a plotting library takes too long over each."""
