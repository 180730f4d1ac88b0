"""The library: the mathematics, one result a file."""
