"""Draw a hand from each of several ranges, with no card used twice. Two hands that share a card are said to *clash*.

- `joint` chooses the method and adds its kernel to the graph. Start there.
- `clashes` estimates how often the ranges clash, and explains why some can never be dealt together.
- `two_cards` makes the tables for the quickest kernel, which serves ranges of two cards.
- `counting` makes the tables that avoid most clashes, for ranges that would nearly always clash. `groups` prepares each
  range for it.
- `alias` makes the tables for weighted draws.
"""
