"""Exact answers, by enumerating deals or boards."""
