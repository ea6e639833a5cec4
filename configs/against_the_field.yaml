# Each starting hand against one to eight random hands: 1,352 scenarios, in a minute or two.
#   cardsim run configs/against_the_field.yaml
# In pandas: equity.query("player == 1").pivot(index="hero", columns="opponents", values="equity")
seed: 2026
scenarios:
  - name: field
    game: poker
    players: ['${hero}', '${opponents}']
    precision: 2e-4
    sweep:
      hero: starting_hands
      opponents:
        1: [random]
        2: [random, random]
        3: [random, random, random]
        4: [random, random, random, random]
        5: [random, random, random, random, random]
        6: [random, random, random, random, random, random]
        7: [random, random, random, random, random, random, random]
        8: [random, random, random, random, random, random, random, random]
