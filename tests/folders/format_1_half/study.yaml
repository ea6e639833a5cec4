# The study of the folder beside it, in which 9e2bc7b ran the first of two shards. Neither may change.
seed: 2026
defaults: {game: bridge, method: sample, trials: 4e6}
scenarios:
  - name: unmeasured
    condition: hcp(north) >= 20
    keep: 3
  - name: grouped
    define: {length: spades(north)}
    condition: hcp(north) >= 20
    by: length
    average: {partner: hcp(south)}
    keep: 3
  - name: enumerated
    game: poker
    method: exact
    players: [AsKh, Qd7c, 9s8s]
    frequency: {made: rank(p1)}
