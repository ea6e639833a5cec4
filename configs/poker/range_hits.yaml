# How does one range hit? There is no opponent, so the board is dealt only as far as the flop.
defaults:
  game: poker
  method: exact
  players: 20%
  frequency: {made: 'made(p1, flop)'}
  average:
    flush_draw: flush_draw(p1, flop)
    open_ended: straight_draw(p1, flop) >= 2
    top_pair_or_better: made(p1, flop) >= TOP_PAIR
scenarios:
  - {name: one_flop, board: Kh7h2c}         # the counts are combos
  - {name: all_flops}
  - {name: ace_high_rainbow, board: A**r}
