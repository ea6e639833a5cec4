"""Doctests are looked for in every module, and the window's cannot be imported without Tk."""

import importlib.util

collect_ignore = [] if importlib.util.find_spec("_tkinter") else ["cardsim/games/arithmetic/window"]
