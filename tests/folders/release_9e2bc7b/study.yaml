# The study of the three folders beside it, which 9e2bc7b wrote. None may change: every later cardsim must open them.
seed: 2026
defaults: {trials: 900000}
scenarios:
  - name: pair
    game: poker
    method: sample
    players: ['${cards}', random]
    sweep: {cards: {aces: AsAh, fives: 5s5h}}
    by: rank(p1)
    average: {hit: 'set(p1, flop)'}
    keep: 4
  - name: ranges
    game: poker
    method: sample
    players: [random, random]
    condition: in_range(p1, TT+ AQs+)
    average: {dominated: 'in_range(p2, QQ+, AKs)'}
    keep: 4
  - name: flop
    game: poker
    method: exact
    players: ['AA,KQs:0.5', '77+']
    board: Ks7d2h
    frequency: {made: 'rank(p2, turn)'}
  - name: opening
    game: bridge
    method: sample
    sweep: {least: [15, 20]}
    condition: hcp(north) >= ${least} and shape(north, any 4333 + any 4432)
    by: spades(north)
    average: {partner: hcp(south)}
    frequency: {fit: [{of: hearts(north), from: 3, to: 4}, {of: hearts(south), from: 3, to: 4}]}
    keep: 20
  - name: majors
    game: bridge
    file: majors.dlr
    trials: null
    produce: 30000
    keep: 5
  - name: rare
    game: bridge
    method: sample
    trials: 4e7
    condition: hcp(north) >= 28
    average: {partner: hcp(south)}
    keep: 1000
  - name: points
    game: bridge
    method: exact
    frequency: {points: {of: hcp(north), from: 8, to: 12}}
  - name: precise
    game: bridge
    method: sample
    trials: null
    precision: 0.004
    average: {losers: losers(north)}
  - name: twenty_four
    game: arithmetic
    method: sample
    preset: twenty_four
    average: {solvable: solvable}
    keep: 3
