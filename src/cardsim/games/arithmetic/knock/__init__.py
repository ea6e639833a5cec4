"""Whole games, in which players knock when they see an answer."""
