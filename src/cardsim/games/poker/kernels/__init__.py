"""Poker's kernels. `declarations` has their contracts, and the other modules their code."""
