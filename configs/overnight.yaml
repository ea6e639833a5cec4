# A night's work: 76 scenarios, each dealt until it is precise enough.
# Run it with: cardsim run configs/overnight.yaml --time 8h
seed: 2026
scenarios:
  - name: pocket_pair
    game: poker
    players: ['${pair}', '${rivals}']
    precision: 2e-6
    sweep:
      pair: {AA: AsAh, KK: KsKh, QQ: QsQh, JJ: JsJh, TT: TsTh, 99: 9s9h, 88: 8s8h,
             77: 7s7h, 66: 6s6h, 55: 5s5h, 44: 4s4h, 33: 3s3h, 22: 2s2h}
      rivals:
        1: [random]
        2: [random, random]
        5: [random, random, random, random, random]
        8: [random, random, random, random, random, random, random, random]

  - name: opposite_a_balanced_hand
    game: bridge
    define:
      balanced: shape(north, any 4333 + any 4432 + any 5332)
      major_fit: spades(north) + spades(south) >= 8 or hearts(north) + hearts(south) >= 8
    condition: balanced and hcp(north) == ${points}
    average:
      game_values: hcp(north) + hcp(south) >= 25
      major_fit: major_fit
    frequency:
      partner_points: {of: hcp(south), from: 0, to: 15}
    precision: 0.02%
    time: 20m
    keep: 100
    sweep:
      points: [5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28]
