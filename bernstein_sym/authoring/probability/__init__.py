"""Random variables, and the arguments that prove statements about them."""
