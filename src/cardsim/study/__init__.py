"""Turn a YAML file or a dict into scenarios that are ready to run.

`reading` is the entry point, and leads these steps:

1. Parse the study into entries that keep their lines: `yaml_entries`, after `yaml_repair`, or `plain_entries`.
2. Check its size against `bounds`, before anything is expanded: `expanded_size`.
3. Apply `defaults`, and number the combinations of `sweeps`, with their `spans`, and of `rows`, which `rows_reading`
   reads. `sweep_warnings` looks for likely mistakes in those, and `names` for two scenarios with one name.
4. Plan each of the `jobs` when it is wanted: fill in its `references`, and read it in `scenarios`, with its `measures`,
   its `limits`, its `quotas` and one of the `methods`. `batching` finds those that a game can answer together instead.

`rows_csv`, with `rows_numbers`, and `rows_typed` read the sources of `rows`. `notes` reads titles and notes, and
`weighing` works out what a sweep's scenario counts for. `planning` has the steps that dealer scripts take too.

`keys` declares the keys that all games share, and `schema` generates the JSON Schema from the declarations.
"""
