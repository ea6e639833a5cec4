"""Exact answers, by enumerating classes of deals."""
