"""Turn a YAML file or a dict into scenarios that are ready to run.

`reading` is the entry point, and leads these steps:

1. Parse the study into entries that keep their lines: `yaml_entries`, after `yaml_repair`, or `plain_entries`.
2. Check its size against `bounds`, before anything is expanded: `expanded_size`.
3. Apply `defaults` and expand `sweeps`. `sweep_warnings` looks for likely mistakes in those.
4. Plan each of the `jobs` when it is wanted: `scenarios`, with its `measures`, its `limits`, and one of the `methods`.

`keys` declares the keys that all games share, and `schema` generates the JSON Schema from the declarations.
"""
