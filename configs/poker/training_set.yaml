# A million heads-up deals for a model. In Python: results.deals("hands", cards="numbers").
seed: 1
scenarios:
  - name: hands
    game: poker
    seats: 2
    trials: 1e6
    keep: 1e6
    average:                     # each is also a column of the kept deals
      made: made(p1, flop)
      flop_strength: strength(p1, flop)
      river_strength: strength(p1)
      flop_equity: equity(p1, flop)
      turn_equity: equity(p1, turn)
      result: equity(p1)
