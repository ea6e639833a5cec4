"""The format of a results folder. Nothing here knows any game.

What users read:

- `rows` turns tallies into rows, and `large_histograms` does so with arrays. `tables` writes the tables and reads them.
- On the way, `batches` turns rows into Arrow's `arrays`, with the types that `column_types` settles. `spool` holds the
  batches and puts them in order, and `parquet` has the files.
- `structure` says which sweep made each scenario, and what each axis's values are. `stored_structure` stores it.
- `excerpt` reads as much of large tables as a report can show.
- `frames` gives the tables as DataFrames, with labels in the order that `categories` works out.
- `histograms` tabulates the quantiles and correlations that `statistics` works out from a histogram's rows.
- `combining` gives a sweep's overall figures, with the `weights` of its scenarios.
- `manifest` records what was run, and `kept` stores the kept deals. `mixing` orders those of quotas.

What lets a run resume:

- `folder` has the paths, `checkpoints` the saved tallies, and `locks` the record of who is running.
- `solved_tables` has the rows of slow tables, `saved_answers` a solver's answers, and `saved_progress` the time left.
- `tally_encoding` turns a tally into JSON data, and `packed_arrays` does that compactly for its large tables.
- `writing` writes files atomically, and `checksums` shows whether one has been damaged since.
"""
