"""The words in which an author writes a derivation."""
