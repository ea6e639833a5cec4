"""The rules of one puzzle. The solver, the studies and the window all share them.

- `ruleset`: `Rules`, which say how cards may be combined, and the presets of well-known games.
- `deck`: what is dealt, and from which cards.
- `operations`: exact arithmetic on two numbers.
- `notation`: reading cards and targets as people write them.
- `checker`: parsing a player's answer, and judging it.
- `bounds`: the largest card, target and hand.
"""
