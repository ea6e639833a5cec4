# A lesson of 16 boards in set proportions. The student responds to 1NT, from another seat on each board.
#   cardsim run configs/bridge/lesson.yaml
#   cardsim export results/lesson --shuffle --rotate --tricks --format pbn > lesson.pbn
#   cardsim export results/lesson --shuffle --rotate --format lin > lesson.lin
#   cardsim export results/lesson --shuffle --rotate --tricks --format html > lesson.html
seed: 2026
scenarios:
  - name: responses
    game: bridge
    file: lesson.dlr
    condition: open_1NT(north) and passes(east)
    define:
      major: max(spades(south), hearts(south))
      theme:
        Transfer: major >= 5
        Pass: hcp(south) <= 7
        Stayman: major == 4
        Raise in notrump: else
    by: theme
    average: {Responder's points: hcp(south), Combined points: hcp(NS)}
    keep: {Transfer: 6, Stayman: 5, Raise in notrump: 3, Pass: 2}
