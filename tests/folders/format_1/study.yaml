# The study of the folder beside it. Neither may change: every later cardsim must open and resume them.
defaults: {trials: 600000}
scenarios:
  - name: course
    game: poker
    hands: |
      As Ah Kc Qd 6c ?0 ?1
      Ks Qs Kc Qd 6c ?0 ?1
    by: rank(p1)
  - name: strong
    game: bridge
    sweep: {least: [18, 20]}
    predeal: south SA
    condition: hcp(north) >= ${least} and shape(north, any 4333 + 5xxx)
    average: {partner: hcp(south)}
    frequency: {spades: {of: spades(south), from: 2, to: 4}}
    keep: 3
  - name: holdem
    game: poker
    players: [AsAh, random]
    trials: null
    produce: 85000
