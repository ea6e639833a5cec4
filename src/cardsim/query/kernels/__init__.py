"""The kernels that every game shares. `cardsim.lanes.kernel` explains their arguments."""
