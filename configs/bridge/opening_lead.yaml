# Which lead against 1NT - 3NT? Each of West's cards is tried on the same deals.
seed: 1
scenarios:
  - name: against_3nt
    game: bridge
    predeal: west QJ93.A7652.84.T3
    define:
      opener: between(hcp(south), 15, 17) and shape(south, any 4333 + any 4432 + any 5332)
      raiser: between(hcp(north), 10, 15) and spades(north) < 4 and hearts(north) < 4
    condition: opener and raiser
    leads: {contract: 3NT, declarer: south, vulnerable: false}
    produce: 1000
