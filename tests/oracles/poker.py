"""Poker hands by the rule book. A card is a pair of a value, 2 to 14, and a suit."""

import itertools
import re
from collections import Counter

GROUPS = {(4, 1): 7, (3, 2): 6, (3, 1, 1): 3, (2, 2, 1): 2, (2, 1, 1, 1): 1, (1, 1, 1, 1, 1): 0}


def read_cards(text):
    return [
        ("..23456789TJQKA".index(value.replace("0", "T")), suit) for value, suit in re.findall(r"(\w)([shdc])", text)
    ]


def rank_five(cards):
    """The ranking, from 0 for nothing, and the values that break ties."""
    counts = Counter(value for value, _ in cards)
    values = sorted(counts, key=lambda value: (counts[value], value), reverse=True)
    if values == [14, 5, 4, 3, 2]:
        values = [5, 4, 3, 2, 1]
    straight = len(values) == 5 and values[0] - values[4] == 4
    flush = len({suit for _, suit in cards}) == 1
    if straight or flush:
        return (8 if straight and flush else 5 if flush else 4), values
    return GROUPS[tuple(sorted(counts.values(), reverse=True))], values


def best_five(cards):
    return max(map(rank_five, itertools.combinations(cards, 5)))
