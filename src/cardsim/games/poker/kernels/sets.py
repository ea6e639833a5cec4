"""Gather single cards into sets."""

from typing import TypeAlias

from cardsim.games.poker.kernels.declarations import AddCards
from cardsim.jit.intrinsics import where
from cardsim.jit.kernel import Block, inline
from cardsim.jit.vector import Lanes
from cardsim.model.kernel import Row

Suits: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes]


def add_cards(call: AddCards, block: Block) -> None:
    """Add cards to a set."""
    after = call.after
    for v in range(block.vectors):
        spades, hearts, diamonds, clubs = set_at(call.before, v)
        for k in range(len(call.cards)):
            card = call.cards[k][v]
            bit, suit = 1 << (card >> 2), card & 3  # a card is 4 * rank + suit
            spades = where(suit == 0, spades | bit, spades)
            hearts = where(suit == 1, hearts | bit, hearts)
            diamonds = where(suit == 2, diamonds | bit, diamonds)
            clubs = where(suit == 3, clubs | bit, clubs)
        after[0][v], after[1][v], after[2][v], after[3][v] = spades, hearts, diamonds, clubs


@inline
def set_at(rows: list[Row], v: int) -> Suits:
    """The four holdings of a set, for vector `v` of the block."""
    return rows[0][v], rows[1][v], rows[2][v], rows[3][v]


@inline
def joined_at(dealt: list[Row], known: list[int], v: int) -> Suits:
    """The same for the union of a dealt set and a known one."""
    return dealt[0][v] | known[0], dealt[1][v] | known[1], dealt[2][v] | known[2], dealt[3][v] | known[3]
