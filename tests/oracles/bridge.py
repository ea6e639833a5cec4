"""Bridge hands as text: `AQ8.AQ5.QJT.AQ52`."""

import itertools

SEATS = ("north", "east", "south", "west")
SUITS = ("spades", "hearts", "diamonds", "clubs")


def lengths(hand):
    return [len(holding) for holding in hand.split(".")]


def points(cards, weights=(4, 3, 2, 1)):
    return sum(weight * cards.count(rank) for rank, weight in zip("AKQJT98765432", weights, strict=False))


def has_card(hand, card):
    return card[0] in hand.split(".")["SHDC".index(card[1])]


def has_shape(hand, items):
    """Items are triples: whether to add, whether in any order, and the pattern."""
    verdict = False
    for adds, any_order, pattern in items:
        for order in itertools.permutations(pattern) if any_order else [pattern]:
            if all(wanted in ("x", str(length)) for wanted, length in zip(order, lengths(hand), strict=True)):
                verdict = adds
    return verdict
