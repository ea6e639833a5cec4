# A study of the arithmetic game, in which cards are combined by + - * / to make a target.
# Each scenario deals many times, keeps the deals that meet its condition, and measures them.

seed: 2026                    # the same seed gives the same deals; leave it out to have one drawn
defaults:                     # for each scenario that does not say
  game: arithmetic            # four cards of 1 to 10, and a fifth as the target, unless other keys change that
  trials: 1e6                 # deals to make; where it is quicker to go through them all, the answer is exact

scenarios:
  # How often can a deal be solved, and in how many ways?
  - name: standard
    define:
      difficulty:             # a category: the label of the first test that holds
        impossible: not solvable
        hard: solutions <= 2
        easy: else
    average:                  # label: expression; the average of a test is its probability
      solvable: solvable
      only_one_way: solutions == 1
      ways_if_any: {of: solutions, where: solvable}   # measures only some of the deals
    frequency:                # label: expression, for a histogram
      difficulty: difficulty
      ways: {of: solutions, from: 0, to: 15}

  # A sweep makes a scenario for each value, which ${goal} stands for. The report draws a curve.
  - name: by_target
    target: ${goal}
    average:
      solvable: solvable
    sweep:
      goal: [6, 12, 18, 24, 30, 36, 42, 48]

  # Hard puzzles for the game of 24. 'cardsim solve 1 3 4 6 --target 24' shows the answer to one.
  - name: hard_twenty_four
    preset: twenty_four       # or krypto, or countdown
    condition: needs(fraction)
    keep: 10                  # store the first N matches
