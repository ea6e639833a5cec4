# A first study. Run it with: cardsim run configs/demo.yaml
seed: 2026
defaults: {trials: 1e8}
scenarios:
  - name: three_hands_on_a_flop
    game: poker
    file: three_hands.txt

  - name: three_five_card_hands
    game: poker
    hands: |
      As Kh ?0 ?1 ?2
      Ac Kc ?3 ?4 ?5
      Ad Ah ?6 ?7 ?8

  - name: aces_against_kings
    game: poker
    players: [AsAh, KsKh]
    frequency: {made_hand: rank(p1)}

  - name: strong_balanced
    game: bridge
    define: {flat: 'shape(north, any 4333 + any 4423)'}
    condition: flat and hcp(north) >= 19
    average: {partner_points: hcp(south)}
    frequency: {partner_spades: spades(south)}
    keep: 40
