"""Dealer scripts: their statements, their actions, and what those print at the end of a run."""
