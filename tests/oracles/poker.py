"""Poker hands by the rule book. A card is a pair of a value, 2 to 14, and a suit."""

import itertools
import re
from collections import Counter
from fractions import Fraction

GROUPS = {(4, 1): 7, (3, 2): 6, (3, 1, 1): 3, (2, 2, 1): 2, (2, 1, 1, 1): 1, (1, 1, 1, 1, 1): 0}
EIGHT_LOW = (8, [-8, -7, -6, -5, -4])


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


def short_deck_five(cards, trips_beat_straight):
    """A flush beats a full house, and the ace may stand for the five."""
    if {value for value, _ in cards} == {14, 6, 7, 8, 9}:
        cards = [(5 if value == 14 else value, suit) for value, suit in cards]
    ranking, values = rank_five(cards)
    return ({5: 6, 6: 5} | ({3: 4, 4: 3} if trips_beat_straight else {})).get(ranking, ranking), values


def reversed_order(ranking, values):
    return 8 - ranking, [-value for value in values]


def ace_to_five(cards):
    counts = Counter(1 if value == 14 else value for value, _ in cards)
    values = sorted(counts, key=lambda value: (counts[value], value), reverse=True)
    return reversed_order(GROUPS[tuple(sorted(counts.values(), reverse=True))], values)


def deuce_to_seven(cards):
    ranking, values = rank_five(cards)
    if ranking in (4, 8) and values[0] == 5:
        ranking, values = 5 if ranking == 8 else 0, [14, 5, 4, 3, 2]
    return reversed_order(ranking, values)


def fives(variant, hole, board):
    """Every five cards that a player may play."""
    if variant.startswith("omaha"):
        return [a + b for a in itertools.combinations(hole, 2) for b in itertools.combinations(board, 3)]
    return list(itertools.combinations(hole + board, 5))


def draws(variant, hole, board):
    """Whether a card could bring a flush, and how many values a straight, that the board alone does not match."""
    lowest = 6 if variant.startswith("short_deck") else 2
    runs = [{14, *range(lowest, lowest + 4)}, *(set(range(low, low + 5)) for low in range(lowest, 11))]
    unseen = [card for card in itertools.product(range(lowest, 15), "shdc") if card not in hole + board]

    def flush(five):
        return len({suit for _, suit in five}) == 1

    def straight(five):
        values = {value for value, _ in five}
        return runs.index(values) + 1 if values in runs else 0

    def outs(height):
        def best(own, shared):
            return max(map(height, fives(variant, own, shared)), default=0)

        if best(hole, board):
            return []
        return [card for card in unseen if best(hole, [*board, card]) > best([], [*board, card])]

    return bool(outs(flush)), len({value for value, _ in outs(straight)})


def made_hands(variant, hole, board):
    """A player's best hand, and in a split game their best low."""
    rank = {
        "razz": ace_to_five,
        "deuce_seven": deuce_to_seven,
        "short_deck": lambda cards: short_deck_five(cards, False),
        "short_deck_trips_beat_straight": lambda cards: short_deck_five(cards, True),
    }.get(variant, rank_five)
    rankings = [rank, ace_to_five] if variant.endswith("hi_lo") else [rank]
    return [max(map(ranking, fives(variant, hole, board))) for ranking in rankings]


def showdown(variant, holes, board):
    """Each player's ranking, with a better one greater, and share of the pot."""
    highs, *lows = zip(*(made_hands(variant, hole, board) for hole in holes), strict=True)
    contests = [highs, *(hands for hands in lows if max(hands) >= EIGHT_LOW)]
    shares = [
        sum(Fraction(hands[seat] == max(hands), hands.count(max(hands))) for hands in contests) / len(contests)
        for seat in range(len(holes))
    ]
    return [ranking for ranking, _ in contests[0]], shares
