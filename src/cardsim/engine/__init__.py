"""Deal scenarios: cut them into chunks, hand the chunks to workers, and add up their tallies in order.

The engine knows no game. Start with `scheduler`, which is the main loop.

- `chunk`: the units of work, their results, and the `Workers` protocol
- `tasks`, `dealing`, `tally_reading`: do a task's work, run one chunk's program, and read its tallies
- `threads`, `cluster`: the two kinds of workers, on this machine and on Dask
- `shipping`, `cluster_worker`, `splitting`: how a task gets to a Dask worker, and is shared among its threads
- `slow_tables`: the state of a table that is being solved, which gives out parts and takes in their rows
- `scenario_run`: the state of one scenario, which gives out chunks and takes in their results
- `chunk_size`, `precision`, `reuse`: how large its chunks are, when it is precise enough, and what stored work it uses
- `shards`, `taking_turns`: how a scenario is divided among independent processes
- `cores`, `signals`: how many cores may be used, and deferring Ctrl-C
"""
