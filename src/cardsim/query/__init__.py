"""Expressions, from their text to a program that works them out for blocks of deals.

`parsing` makes a syntax tree, `compiling` turns that into a program, and `kernels` has the kernels that every game
shares. `game` and `functions` say what a game must supply, `questions` what a scenario asks, and `linting` warns of
likely mistakes. `recursion` lets all of them go through deeply nested trees.
"""
