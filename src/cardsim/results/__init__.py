"""The format of a results folder. Nothing here knows any game.

What users read:

- `rows` turns tallies into rows. `tables` gathers those into the tables, and writes them with `parquet`.
- `structure` is stored with the tables. It says which sweep made each scenario, and what each axis's values are.
- `frames` gives the tables as DataFrames, with labels in the order that `categories` works out.
- `histograms` tabulates the quantiles and correlations that `statistics` works out from a histogram's rows.
- `manifest` records what was run, and `kept` stores the kept deals.

What lets a run resume:

- `folder` has the paths, `checkpoints` the saved tallies, and `locks` the record of who is running.
- `writing` writes files atomically, and `checksums` shows whether one has been damaged since.
"""
