# A set of boards for a lesson. Run it, and then export them:
#   cardsim run configs/practice.yaml
#   cardsim export results/practice --format sheets --shuffle --seats south
seed: 2026
defaults: {game: bridge, file: stayman.dlr, produce: 8}
scenarios:
  - name: with_a_fit
    condition: fit
  - name: with_no_fit
    condition: not fit
