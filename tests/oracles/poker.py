"""Poker hands by the rule book. A card is a pair of a value, 2 to 14, and a suit."""

import functools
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
    values, suits = zip(*cards, strict=True)
    return rank_values(tuple(sorted(values)), len(set(suits)) == 1)


@functools.cache
def rank_values(five_values, flush):
    counts = Counter(five_values)
    values = sorted(counts, key=lambda value: (counts[value], value), reverse=True)
    if values == [14, 5, 4, 3, 2]:
        values = [5, 4, 3, 2, 1]
    straight = len(values) == 5 and values[0] - values[4] == 4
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
    return rank_low_values(tuple(sorted(1 if value == 14 else value for value, _ in cards)))


@functools.cache
def rank_low_values(five_values):
    counts = Counter(five_values)
    values = sorted(counts, key=lambda value: (counts[value], value), reverse=True)
    return reversed_order(GROUPS[tuple(sorted(counts.values(), reverse=True))], values)


def deuce_to_seven(cards):
    ranking, values = rank_five(cards)
    if ranking in (4, 8) and values[0] == 5:
        ranking, values = 5 if ranking == 8 else 0, [14, 5, 4, 3, 2]
    return reversed_order(ranking, values)


def is_omaha(variant):
    return variant.startswith(("omaha", "courchevel"))


def fives(variant, hole, board):
    """Every five cards that a player may play."""
    if variant == "badugi":
        return [hole]
    if is_omaha(variant):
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


def ranker(variant):
    return {
        "badugi": badugi,
        "ace_five": ace_to_five,
        "razz": ace_to_five,
        "deuce_seven": deuce_to_seven,
        "short_deck": lambda cards: short_deck_five(cards, False),
        "short_deck_trips_beat_straight": lambda cards: short_deck_five(cards, True),
    }.get(variant, rank_five)


def made_hands(variant, hole, board):
    """A player's best hand, and in a split game their best low."""
    rankings = [ranker(variant), *[ace_to_five] * variant.endswith("hi_lo")]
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


def badugi(cards):
    """The number of cards that play, less one, and their values."""
    low = [(1 if value == 14 else value, suit) for value, suit in cards]
    hands = (part for size in range(1, 5) for part in itertools.combinations(low, size))
    playable = (part for part in hands if len({v for v, _ in part}) == len({s for _, s in part}) == len(part))
    return max((len(part) - 1, sorted(-value for value, _ in part)) for part in playable)


def pack(variant):
    return list(itertools.product(range(6 if variant.startswith("short_deck") else 2, 15), "shdc"))


def best_hand(variant, hole, board):
    return made_hands(variant, hole, board)[0]


def ranking_names(variant):
    names = ["NOTHING", "PAIR", "TWO_PAIR", "TRIPS", "STRAIGHT", "FLUSH", "FULL_HOUSE", "QUADS", "STRAIGHT_FLUSH"]
    if variant.startswith("short_deck"):
        names[5:7] = names[6], names[5]
    if variant.endswith("trips_beat_straight"):
        names[3:5] = names[4], names[3]
    return names


def made(variant, hole, board):
    """What the hole cards add to the board."""
    best = best_hand(variant, hole, board)
    name, values, shown = ranking_names(variant)[best[0]], best[1], Counter(value for value, _ in board)
    unimproved = "ACE_HIGH" if any(value == 14 for value, _ in hole) else "NOTHING"
    if name in ("STRAIGHT", "FLUSH", "FULL_HOUSE", "STRAIGHT_FLUSH"):
        return (
            "NOTHING" if len(board) == 5 and not is_omaha(variant) and best_hand(variant, [], board) == best else name
        )
    if name == "QUADS":
        return name if shown[values[0]] < 4 else unimproved
    if name == "TRIPS":
        return {1: "SET", 2: "TRIPS"}.get(shown[values[0]], unimproved)
    pairs = [value for value in values[: best[0]] if shown[value] < 2]
    if len(pairs) != 1:
        return "TWO_PAIR" if pairs else unimproved
    higher = sum(value > pairs[0] for value in shown)
    return [*(("TOP_PAIR", "MIDDLE_PAIR") if shown[pairs[0]] else ("OVERPAIR", "POCKET_PAIR_BELOW_TOP")), "WEAK_PAIR"][
        min(higher, 2)
    ]


def outs(variant, hole, board, dead):
    """For each ranking's name, the unseen cards that raise the hand to it by more than the board gives everyone."""
    now, counts = best_hand(variant, hole, board)[0], Counter()
    for card in set(pack(variant)) - {*hole, *board, *dead}:
        ranking = best_hand(variant, hole, [*board, card])[0]
        if ranking > now and made(variant, hole, [*board, card]) not in ("NOTHING", "ACE_HIGH"):
            counts[ranking_names(variant)[ranking]] += 1
    return counts


def flush_suits(variant, hole, board, to_come):
    """The suits in which so many more cards would give a flush that uses the hole cards."""
    suits = []
    for suit in "shdc":
        own, shown = (sum(one == suit for _, one in cards) for cards in (hole, board))
        if (own >= 2 and shown + to_come == 3) if is_omaha(variant) else (own and own + shown + to_come == 5):
            suits.append(suit)
    return suits


def hole_cards_used(variant, hole, board):
    best = best_hand(variant, hole, board)
    playing = (five for five in fives(variant, hole, board) if ranker(variant)(five) == best)
    return max(len(set(five) & set(hole)) for five in playing)


def equities(variant, holes, board, dead):
    """Each player's mean share over every way to finish the board."""
    unseen = set(pack(variant)) - {*board, *dead, *itertools.chain(*holes)}
    shares = [showdown(variant, holes, [*board, *more])[1] for more in itertools.combinations(unseen, 5 - len(board))]
    return [sum(own) / len(shares) for own in zip(*shares, strict=True)]


def chips(variant, holes, boards, stacks, dead_money):
    """Each player's net win. The pots are settled from the shortest stack up."""
    left, net = list(stacks), [-stack for stack in stacks]
    while seats := [seat for seat, stack in enumerate(left) if stack]:
        bet = min(left[seat] for seat in seats)
        for board in boards:
            for seat, share in zip(seats, showdown(variant, [holes[seat] for seat in seats], board)[1], strict=True):
                net[seat] += share * (bet * len(seats) + dead_money) / len(boards)
        left, dead_money = [max(stack - bet, 0) for stack in left], 0
    return net
