"""The functions that an expression can call on a poker deal.

The functions are declared in four modules, and `registry` gathers them:

- `made_hands`: what a player has, such as `rank`, `top_pair`, `flush_draw` and `nuts`.
- `pot`: who takes the pot: `wins`, `ties`, `scoops` and `share`.
- `board`: the board alone, such as `paired` and `on_board`.
- `hole_cards`: the hole cards alone: `starting_hand`, `combo` and `in_range`.

A function's `build` takes a `DealView` (see `deal_view`) and the `Call`. The view is its only way to the cards, and
refuses whatever the function has not declared in `looks_at`. `arguments` reads the names of players and streets.

Behind the view, `showdown` ranks hands and settles the pot, and `range_lookup` finds a hand in a range.
`strengths` ranks arrays of hands for `cardsim.evaluate`. `corrections` keeps wrong stored results from being reused.
"""
