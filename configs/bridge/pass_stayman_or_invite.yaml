# North opens 1NT, and South has eight points and four spades. Three strategies are scored on the same deals.
seed: 1
scenarios:
  - name: eight_points
    game: bridge
    predeal: south KJ84.Q73.Q952.86
    condition: between(hcp(north), 15, 17) and shape(north, any 4333 + any 4432 + any 5332)
    define:
      played(contract): score(nv, contract, tricks(north, contract))
      accepts: hcp(north) >= 16
      invited: "accepts ? played(3NT) : played(2NT)"
      raised: "accepts ? played(4S) : played(3S)"
    compare:
      strategy:
        pass: played(1NT)
        stayman: "spades(north) >= 4 ? raised : invited"
        invite: invited
    produce: 2000
