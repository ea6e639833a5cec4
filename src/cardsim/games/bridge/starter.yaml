# A bridge study. Each scenario deals many times, keeps the deals that meet its condition, and measures them.
# Expressions are those of the dealer program.

seed: 2026                    # the same seed gives the same deals; leave it out to have one drawn
defaults:                     # for each scenario that does not say
  game: bridge
  trials: 1e7                 # deals to make; where it is quicker to go through them all, the answer is exact
  define:                     # names for expressions, which may have parameters
    balanced(seat): shape(seat, any 4333 + any 4432 + any 5332)
    one_notrump: balanced(north) and between(hcp(north), 15, 17)
    major_fit: spades(north) + spades(south) >= 8 or hearts(north) + hearts(south) >= 8

scenarios:
  # North opens 1NT. What does South hold?
  - name: opposite_one_notrump
    condition: one_notrump
    define:
      response:               # a category: the label of the first test that holds
        sign_off: hcp(south) < 8
        invite: hcp(south) < 10
        game: else
    average:                  # label: expression; the average of a test is its probability
      game_values: hcp(north) + hcp(south) >= 25
      major_fit: major_fit
      fit_if_flat:            # 'where' measures only some of the matches
        of: major_fit
        where: balanced(south)
      with_tens: hcp(south) + 0.5 * tens(south)
    frequency:                # histograms; a list of two makes a heat map
      response: response
      points: {of: hcp(south), from: 0, to: 18}
      majors: [{of: spades(south), from: 1, to: 6}, {of: hearts(south), from: 1, to: 6}]

  # Boards for a lesson. 'cardsim export' writes them as PBN, as LIN or as sheets to hand out.
  - name: stayman
    condition: one_notrump and hcp(south) >= 8 and shape(south, 4xxx + x4xx - any 4333)
    average:
      major_fit: major_fit
    keep: 8                   # store the first so many matches

  # A sweep makes a scenario for each value, which ${length} stands for. The report draws a curve.
  - name: spade_fit
    condition: spades(south) == ${length}
    average:
      eight_cards: spades(north) + spades(south) >= 8
    sweep:
      length: [3, 4, 5, 6, 7]

  # A question about one hand: fix its cards, and deal the others.
  - name: my_hand
    predeal: south SKJ74, HQ93, DK82, CJ65
    condition: one_notrump
    frequency:
      partner_spades: spades(north)
    compare:                  # options that are scored against each other on the same deals
      longer_fit:
        spades: spades(north) + spades(south)
        hearts: hearts(north) + hearts(south)
