# A study of whole games of the arithmetic game, in which players knock when they see an answer.
# The players are models, so the figures compare rules and do not predict people.

seed: 2026                    # the same seed gives the same games; leave it out to have one drawn
defaults:                     # for each scenario that does not say
  game: knock                 # it measures who wins and how long that takes, unasked
  trials: 1e5                 # games to play
  ending: elimination         # whoever reaches the limit is out; with one_loser, that ends the game
  limit: 2

scenarios:
  # Does skill beat bluffing?
  - name: mixed_table
    players:                  # each with any of name, skill, speed and bluff
      - {name: sharp, skill: 0.5}
      - {name: ordinary}
      - {name: bold, bluff: 0.8}
      - {name: beginner, skill: 0.15, speed: 0.7}
    frequency:                # label: expression, for a histogram
      length: {of: rounds, from: 3, to: 10}

  # A sweep makes a scenario for each value, which ${allowed} stands for. The report draws a curve.
  - name: against_the_clock
    players: 3
    timer: ${allowed}s
    sweep:
      allowed: [10, 20, 40, 60]
