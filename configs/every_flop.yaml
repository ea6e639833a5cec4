# A raiser's range against a caller's on each of the 1,755 flops, exactly. `weight` is how many of the 22,100 flops
# a row stands for, and `matches` how many ways the ranges, the turn and the river can go with it.
#   cardsim run configs/every_flop.yaml
# In pandas: equity.query("player == 1").nsmallest(10, "equity")
scenarios:
  - name: raiser_against_caller
    game: poker
    method: exact
    players:
      - 77+, A9s+, A5s-A4s, KTs+, QTs+, JTs, AJo+, KQo
      - JJ-22, AQs-A2s, KQs-K9s, QJs-Q9s, JTs-54s, AQo-ATo, KQo-KJo, QQ:0.25, AKo:0.25
    board: ${flop}
    sweep: {flop: all_flops}
