"""Exact answers, by going through every deal that a scenario's questions can tell apart.

There are two methods, and `choosing` picks the quicker of those that apply:

- `by_deals` lists the deals one by one. It serves every table and every question.
- `by_boards` lists only the boards, and sums over two hold'em ranges on each. It serves only questions about the pot.

Each describes itself as a `TableEnumeration` (see `enumeration`). Both use suit isomorphism (see `symmetry`): of the
deals that differ only by an exchange of suits that nothing tells apart, one is listed, with the weight of them all.
"""
