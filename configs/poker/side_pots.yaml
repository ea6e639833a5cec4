# All-in pots. With `stacks`, each player's expected chips are among the averages.
seed: 1
defaults: {game: poker}
scenarios:
  - name: three_way_all_in
    method: exact
    players: [AsAh, KdKc, QhJh]
    stacks: [20, 50, 100]
    pot: 1.5                     # dead money
    frequency: {short stack: chips(p1), middle stack: chips(p2), big stack: chips(p3)}

  - name: run_it_twice
    method: exact
    players: [AsAh, KdQd]
    board: Jd7d2c
    boards: 2
    frequency: {share of the pot: equity(p1)}

  - name: double_board
    variant: omaha
    players: [AsAhKdQc, JsTs9d8d, random]
    boards: [Ad 7s 2s, Qd Jh 4c]
    stacks: 100
    average: {takes both: scoops(p1)}
