"""The functions that an expression can call on a poker deal.

The functions are declared in five modules, and `registry` gathers them:

- `rankings`: how strong a hand is: `rank`, `strength`, `low` and `nuts`.
- `made_hands`: what hole cards make with the board, such as `made`, `top_pair`, `flush_draw` and `outs`.
- `pot`: who takes the pot, such as `wins`, `equity` and `chips`.
- `cards`: a hand or the board by itself, such as `paired`, `card` and `on_board`.
- `hole_cards`: `starting_hand`, `combo` and `in_range`.

A function's `build` takes a `DealView` (see `deal_view`) and the `Call`. The view is its only way to the cards, and
refuses whatever the function has not declared in `looks_at`. `arguments` reads the names of players and streets.

Behind the view, `showdown` ranks hands, `settlement` divides the pot, `run_outs` works out equities within a deal, and
`range_lookup` finds a hand in a range. `strengths` ranks arrays of hands for `cardsim.evaluate`. `corrections` keeps
wrong stored results from being reused.
"""
