"""What every kernel stands on: vectors of deals, random streams, and the kernel cache."""
