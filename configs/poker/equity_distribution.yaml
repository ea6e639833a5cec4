# Where does a range's equity come from?
defaults: {game: poker, method: exact}
scenarios:
  - name: combo_by_combo
    players: [20%, 'QQ+,AK']
    board: Kh7h2c
    by: combo(p1)

  - name: each_turn_card
    players: [20%, 'QQ+,AK']
    board: Kh7h2c
    by: card(turn)

  - name: flopping_well
    players: [AhKh, 'QQ+,AK']
    average: {60% or more: 'range_equity(p1, flop) >= 0.6'}
    frequency:
      equity on the flop: {of: 'range_equity(p1, flop)', width: 0.05}
