"""A synthetic person: posed, animated and drawn by the program."""
