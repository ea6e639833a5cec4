# A poker study. Each scenario deals many times, keeps the deals that meet its condition, and measures them.

seed: 2026                    # the same seed gives the same digits; leave it out to have one drawn
defaults:                     # for each scenario that does not say
  game: poker                 # hold'em, unless a 'variant' says omaha, stud, razz or another
  trials: 2e6                 # deals to make; where it is quicker to go through them all, the answer is exact

scenarios:
  # Who wins, and what do the aces end up with? The players are p1, p2 and so on.
  - name: aces_against_kings
    players: [AsAh, KdKc]
    frequency:                # label: expression, for a histogram
      made_hand: rank(p1)

  # A draw against a range, on a flop. A range with a comma needs quotes.
  - name: flush_draw_against_a_range
    players: [AhKh, '99+,AQs,KQs']
    board: Qh 7h 2c
    average:                  # the average of a test is its probability
      makes_a_flush: rank(p1) == flush
      wins_with_it:           # 'where' measures only some of the deals
        of: wins(p1)
        where: rank(p1) == flush
    compare:                  # options that are scored against each other on the same deals
      chips:                  # facing an all-in of 7.5 that makes the pot 17.5
        call: 25 * wins(p1) + 12.5 * ties(p1) - 7.5
        fold: 0

  # Only the deals that meet a condition are measured.
  - name: fives_that_flop_a_set
    players: [5s5d, 'QQ+,AK']
    condition: set(p1, flop)
    define:
      by_the_river:           # a category: the label of the first test that holds
        fills_up: rank(p1) >= full_house
        does_not: else
    by: by_the_river          # splits the results

  # A sweep makes a scenario for each value, which ${opponents} stands for. The report draws a curve.
  - name: aces_in_a_crowd
    players: [AsAh, '${opponents}']
    sweep:
      opponents:
        1: [random]
        2: [random, random]
        3: [random, random, random]
        4: [random, random, random, random]

  # Split by starting hand, the results make the 13 by 13 grid.
  - name: every_starting_hand
    players: [random, random]
    by: starting_hand(p1)
    trials: 2e7
