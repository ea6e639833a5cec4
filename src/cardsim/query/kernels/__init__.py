"""The kernels that every game shares. `declarations` has their contracts, and the other modules their code."""
