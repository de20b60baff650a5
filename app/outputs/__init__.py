"""Ways to reach a game or another program, all behind `Output`."""
