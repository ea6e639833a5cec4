"""Deal scenarios: cut them into chunks, hand the chunks to workers, and add up their tallies in order.

The engine knows no game. Start with `scheduler`, which is the main loop.

- `chunk`: the unit of work, its result, and the `Workers` protocol
- `dealing`, `tally_reading`: run one chunk's program, and read its tallies
- `threads`, `cluster`: the two kinds of workers, on this machine and on Dask
- `scenario_run`: the state of one scenario, which gives out chunks and takes in their results
- `chunk_size`, `precision`, `reuse`: how large its chunks are, when it is precise enough, and what stored work it uses
- `shards`: how a study is divided among independent processes
- `cores`, `signals`: how many cores may be used, and deferring Ctrl-C
"""
