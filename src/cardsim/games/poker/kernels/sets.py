"""Gather single cards into sets."""

from cardsim.lanes.intrinsics import where
from cardsim.lanes.kernel import Block, Integers, Rows


def add_cards(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Add cards to a set. rows: the set, then the cards. args: how many cards."""
    for v in range(block.vectors):
        spades, hearts, diamonds, clubs = rows[0][v], rows[1][v], rows[2][v], rows[3][v]
        for k in range(args[0]):
            card = rows[4 + k][v]
            bit, suit = 1 << (card >> 2), card & 3
            spades = where(suit == 0, spades | bit, spades)
            hearts = where(suit == 1, hearts | bit, hearts)
            diamonds = where(suit == 2, diamonds | bit, diamonds)
            clubs = where(suit == 3, clubs | bit, clubs)
        out[0][v], out[1][v], out[2][v], out[3][v] = spades, hearts, diamonds, clubs
