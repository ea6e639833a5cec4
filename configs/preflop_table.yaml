# Every starting hand against every other, exactly: 169 by 169 scenarios.
#   cardsim run configs/preflop_table.yaml
# In pandas: equity.query("player == 1").pivot(index="hero", columns="villain", values="equity")
scenarios:
  - name: heads_up
    game: poker
    method: exact
    players: ['${hero}', '${villain}']
    sweep: {hero: starting_hands, villain: starting_hands}
