# Does a variation make the arithmetic game unfair, or too easy? The manual has the findings.
#   cardsim run configs/fairness.yaml
seed: 2026
scenarios:
  # How often a deal can be solved, and how easily: exact.
  - &deals
    name: standard
    game: arithmetic
    method: exact
    average:
      solvable: solvable
      solutions: solutions
      only_one: solutions == 1
      ten_or_more: solutions >= 10
  - {<<: *deals, name: whole_numbers, intermediates: integers}
  - {<<: *deals, name: some_cards, use: some}
  - {<<: *deals, name: cards, cards: '${n}', sweep: {n: [3, 5]}}
  - <<: *deals
    name: operations
    operations: ${allowed}
    sweep:
      allowed:
        no_add: [subtract, multiply, divide]
        no_subtract: [add, multiply, divide]
        no_multiply: [add, subtract, divide]
        no_divide: [add, subtract, multiply]
        powers_and_roots: [add, subtract, multiply, divide, power, root]
        concatenation: [add, subtract, multiply, divide, concatenate]

  # Whole games among four model players, to the last one left.
  - &games
    name: plain
    game: knock
    trials: 1e6
    ending: elimination
    limit: 2
    players:
      - {name: sharp, skill: 0.5}
      - {name: ordinary}
      - {name: bold, bluff: 0.8}
      - {name: beginner, skill: 0.15, speed: 0.7}
  - {<<: *games, name: equals, players: 4}
  - {<<: *games, name: one_loser, ending: one_loser}
  - {<<: *games, name: timer, timer: 20s}
  - {<<: *games, name: barring, barred: '${order}', sweep: {order: [cycle, random]}}
  - {<<: *games, name: face_down, face_down: 1}
  - {<<: *games, name: spare, spare: true}
  - {<<: *games, name: five_cards, cards: 5}
