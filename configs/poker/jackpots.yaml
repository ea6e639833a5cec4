# Rare hands at a whole table, and the return of a pay table.
seed: 1
defaults: {game: poker}
scenarios:
  - name: bad_beat_jackpot       # aces full of jacks or better is beaten, and both hands use both hole cards
    seats: 9
    trials: 1e8
    define:
      qualifies(player): strength(player) >= hand(AAAJJ) and hole_cards_used(player) == 2
    condition: >
      count(strength(each) >= hand(AAAJJ)) >= 2
      and count(qualifies(each) and wins(each) + ties(each) > 0)
      and count(qualifies(each) and strength(each) < strength(winner))
    frequency: {winning hand: rank(winner)}

  - name: pay_table              # five cards and no draw, for a bet of 1
    variant: five_card_draw
    players: random
    method: exact
    define:
      pays: >
        strength(p1) == hand(AsKsQsJsTs) ? 800 : rank(p1) == straight_flush ? 50 : rank(p1) == quads ? 25 :
        rank(p1) == full_house ? 9 : rank(p1) == flush ? 6 : rank(p1) == straight ? 4 : rank(p1) == trips ? 3 :
        rank(p1) == two_pair ? 2 : strength(p1) >= hand(JJ432) ? 1 : 0
    average: {return: pays}
    frequency: {payout: {of: pays, where: pays > 0}}
