"""Shows results: in the terminal, to other programs, in papers and in lessons."""
