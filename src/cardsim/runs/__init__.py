"""The jobs behind the commands and the public functions. They join studies, the engine and results folders.

With a results folder:

- `run`: runs a study or a shard, using `resume` for the stored work and `upgrade` for that of an older cardsim
- `recording`, `sharding`: store the study in the folder, and divide it among shards
- `dealing`, `saving`: deal the scenarios a window at a time, and save their work
- `quotas`: runs each group of a `keep` with quotas, and joins their results
- `merge`, `status`: combine and inspect the stored work
- `output`, `reporting`: write the tables and the reports, with `batch_tables` for the rows of a batch
- `loading`: reads the tables with their structure, which `old_folders` infers if none is stored
- `card_notation`: finds the cards in results, for the page to draw
- `exporting`: writes results as CSV or as bridge boards
- `card_numbers`: gives the cards of kept deals as numbers
- `progress`, `time_left`: measure a run's progress, and estimate the work that is left

Without one:

- `single`: runs one scenario in memory
- `dealer`, `poker`: use it for dealer scripts, and for one poker question
- `levelling`, `solving_time`: deal a script's hand types in set proportions; estimate how long its solving takes
- `equities`: answers a poker question for each row of a table
- `pilots`, `forecast`, `study_forecast`, `stratified`: measure programs, and forecast a scenario or a study from that
- `range_summary`: describes one poker range
- `starter`: writes the study of `cardsim init`

`garbage` makes Python's collector run less often during any of these.

Nothing is imported here, so that a command loads only what it needs.
"""
