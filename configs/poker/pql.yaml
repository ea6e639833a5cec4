# The four questions with which ProPokerTools introduces its query language, PQL.
seed: 1
defaults: {game: poker, trials: 1e6}
scenarios:
  - name: aces_against_a_random_hand
    players: [AA, random]

  - name: aces_lead_trail_and_win
    variant: omaha
    players: [AA, random]
    average:
      lead, trail, win: wins(p1, flop) and wins(p2, turn) and wins(p1)

  - name: ace_deuce_quartered
    variant: omaha_hi_lo
    players: [A2]
    seats: 6
    average: {quartered: equity(p1) == 0.25}

  - name: what_wins_at_stud
    variant: stud
    seats: 5
    frequency: {winning hand: rank(winner)}
