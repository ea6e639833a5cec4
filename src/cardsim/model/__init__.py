"""Cards, errors, and the plain values that cross layers. Nothing here needs Numba."""
