# Which hand evaluator best predicts tricks? It needs a solved library, such as Richard Pavlicek's, beside this file.
# In Python: results.correlation("hcp").
seed: 1
scenarios:
  - name: notrump
    game: bridge
    deals: rpdd.zrd
    define:
      flat(seat): shape(seat, any 4333 + any 4432 + any 5332)
      taken: tricks(south, notrump)
    altcount:
      0: [6, 4, 2, 1]
      1: [4, 2.8, 1.8, 1, 0.4]
    condition: flat(north) and flat(south)
    frequency:                   # each evaluator against the tricks
      hcp: [hcp(NS), taken]
      6-4-2-1: [pt0(NS), taken]
      fifths: [pt1(NS), taken]
      cccc: [cccc(north) + cccc(south), taken]
      losers: [losers(NS), taken]
