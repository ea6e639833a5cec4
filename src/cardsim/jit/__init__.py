"""Compile kernels and run programs.

To write a kernel: `kernel` gives its signature, `vector` and `intrinsics` the operations on 32 deals at once, and
`streams` and `batches` random numbers. `fields` lets it read its declared fields by name, and `block` has the state
that kernels share.

To compile one: `native` makes machine code, through Numba's `pipeline` as `hooks` shortens it. `cache` keeps the code
on disk, in a folder for each set of Numba's `settings`, and `precompiling` spreads the work over the cores.

`callbacks` lets a Python function stand in for a kernel. One that calls an outside solver shares `answers` with the
run, and can be stopped through `cancelling`.

To run a program: `machine` lays it out with `linking`, `memory` and `tables`, and `interpreter` calls its kernels.
The interpreter is itself a kernel, in `declarations`. `checking` verifies each call against its declaration.
"""
