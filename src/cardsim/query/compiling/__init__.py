"""From syntax trees to a graph of kernel calls, and from that graph to a program.

In the order in which they work: `binding` looks up the names in a tree, and through `terms` adds its calls to a
`graph`. `planning` decides what to filter and tally, `assembly` puts the calls in order, and `allocation` gives each
value a row of memory. `direct_sampling` adds a second program for a rare condition.

Binding has help from `parameters` for definitions that take arguments, `labels` for categories, `fractional` for
exact fractions, `draws` for `rnd`, and `names` for wrong names.
Planning has help from `measures` and `comparisons`, and from `measure_texts` for what the reports quote.
Assembly has help from `demand`, which finds what is needed of a slow step.

`listing` prints a program, `explaining` makes one that counts each part of a condition, and `evaluating` makes one for
a caller's own arrays.
"""
