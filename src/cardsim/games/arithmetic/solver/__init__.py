"""Find the ways to make a target from some cards."""
