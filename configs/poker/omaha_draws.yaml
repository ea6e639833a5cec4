# How often does a rundown flop a wrap, and how often is a suited ace drawing to the nut flush?
defaults: {game: poker, variant: omaha, method: exact}
scenarios:
  - name: wraps
    players: JsTh9d8c
    frequency: {outs to a straight: 'outs(p1, flop, straight)'}
    average: {wrap: 'outs(p1, flop, straight) >= 9'}

  - name: flush_draws
    players: AsKsQhJh
    average:
      any: flush_draw(p1, flop)
      to the nuts: nut_flush_draw(p1, flop)
      with a wrap: nut_flush_draw(p1, flop) and outs(p1, flop, straight) >= 9
