"""The functions and classes that Python users call. `cardsim/__init__.py` lists the public names.

- `studies`: `run` and `load`
- `results`: the `Results` that they return
- `combined`: a sweep's overall figures
- `poker`, `bridge`, `arithmetic`: each game's one-call functions, which need no study and no folder
- `equities`: a poker question for each row of a DataFrame
- `arguments`: reads their arguments
"""
