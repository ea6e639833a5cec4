"""The kernels that enumerate. `declarations` has their contracts and methods, and the code is in:

- `listing`: list deals or boards. `run_outs`: list the deals of many spots in turn.
- `kinds`: rank all the combos of some ranges on a vector of boards. The next four files build on it.
- `heads_up`: sum over two ranges. `multiway`: over three or more.
- `one_player`: sum over the opponent's range, for each combo of one player.
- `matchups`: sum over many pairs of ranges at once.
- `spans`: share a list of boards among several blocks. `weights`: add to the weights of deals, digit by digit.
"""
