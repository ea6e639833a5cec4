"""Expressions: parse them, share their common parts, and compile them to a program over blocks of deals."""
