"""The plain values that cross layers. Nothing here needs Numba.

A `scenario` has a `plan`, whose `program` calls kernels that are declared as `kernel` describes. Dealing gives a
`tally`, which with its range of deals is a `partial_result`. `estimates` turns tallies into means and intervals.
A tally's large tables are `tally_arrays`, whose sums `integer_arrays` keeps from wrapping.
A `batch` answers many small scenarios as one. `answers` are what an outside solver has found.

`cards` has playing cards, `scales` the labels of values, and `columns` the tables' columns. Stored work is found by a
`digest`, and is marked with a `version`.
"""
