"""Run plans: cut scenarios into chunks, hand those to workers, and add up their tallies in order."""
