"""The functions that an expression can call on a bridge deal, such as `hcp(north)`.

- `registry` declares every function: its name, its usage and what it looks at.
- `hands` has `DealtHands`, through which a function reaches the cards, and the aspects that it can declare.
- `one_hand` builds the functions of one hand: lengths, cards, points and shapes.
- `evaluators` values a single suit, as for losers.
- `shapes`, `rich_shapes` and `shape_conditions` read the notations of `shape(...)` and `shape{...}`.
- `scoring` builds `score` and `imps`, and `double_dummy` builds `tricks` and `par`.
"""
