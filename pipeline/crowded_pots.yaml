# Every starting hand, all in against one to eight random hands. crowded_pots.py analyses the results.
seed: 2026
scenarios:
  - name: all_in
    game: poker
    players: [random, "${opponents}"]
    by: starting_hand(p1)
    trials: 2e7
    sweep:
      opponents:
        1: [random]
        2: [random, random]
        3: [random, random, random]
        5: [random, random, random, random, random]
        8: [random, random, random, random, random, random, random, random]
