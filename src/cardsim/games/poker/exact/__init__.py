"""Exact answers, by going through every deal that a scenario's questions can tell apart.

`choosing` picks the quickest of the methods that apply:

- `by_deals` lists the deals one by one. It serves every table and every question.
- The others serve hold'em. They list only the boards (see `boards`), and sum over ranges (see `combos`) on each:
  - `heads_up` and `multiway`, for questions about the pot alone.
  - `one_player`, for two players, where the questions also see the board or one of the hands.

Each describes itself as a `TableEnumeration` (see `enumeration`). All use suit isomorphism (see `symmetry`): of the
deals that differ only by an exchange of suits that nothing tells apart, one is listed, with the weight of them all.

`matchups` answers many heads-up scenarios of one study together.
"""
