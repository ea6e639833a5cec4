# The study of the folder beside it. Neither may change: every later cardsim must open and resume them.
defaults: {trials: 600000, method: sample}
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
    define:
      band: {weak: hcp(south) < 7, fair: else}
    condition: hcp(north) >= ${least} and shape(north, any 4333 + 5xxx)
    by: band
    average: {partner: {of: hcp(south) + 0.5 * tens(south), where: spades(south) > 2}}
    frequency: {points: {of: hcp(south), width: 2.5}}
    compare: {longer: {spades: spades(south), hearts: hearts(south)}}
    keep: 3
  - name: holdem
    game: poker
    players: [AsAh, random]
    trials: null
    produce: 85000
