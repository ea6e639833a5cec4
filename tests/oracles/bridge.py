"""Plain versions of bridge's functions, on hands as text: `AQ8.AQ5.QJT.AQ52`."""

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
    """Whether a hand fits a list of shapes. An item says whether it adds, whether in any order, and its pattern."""
    verdict = False
    for adds, any_order, pattern in items:
        for order in itertools.permutations(pattern) if any_order else [pattern]:
            if all(wanted in ("x", str(length)) for wanted, length in zip(order, lengths(hand), strict=True)):
                verdict = adds
    return verdict


def losers(suit):
    if len(suit) < 3:
        return {0: 0, 1: int(suit != "A"), 2: 2 - suit.count("A") - suit.count("K")}[len(suit)]
    return 3 - suit.count("A") - suit.count("K") - suit.count("Q")


def modern_losers(suit):
    """The classic count, with the half steps by which DealerV2 departs from it."""
    top = suit[:3]
    if top in ("K", "AQ", "AKJ", "AQJ", "AJT", "KJT"):
        return 100 * losers(suit) - 50
    return 100 * losers(suit) + 50 * (len(top) == 3 and top[0] == "Q" and top[1] != "J")


def quality(suit):
    f, has = 10 * len(suit), lambda rank: int(rank in suit)
    honours, value = sum(map(has, "AKQJ")), f * points(suit)
    if len(suit) > 6:
        return value + f * min(3 - 2 * has("Q") - has("J"), len(suit) - 6)
    if has("T"):
        value += f if honours >= 2 or has("J") else f // 2
    if has("9") and (honours == 2 or has("T") or has("8")):
        value += f // 2
    return value


def four_cs(hand):
    value = 0
    for suit in hand.split("."):
        above_jack, honours = sum(rank in suit for rank in "AKQ"), sum(rank in suit for rank in "AKQJ")
        value += quality(suit) + 300 * ("A" in suit)
        if "K" in suit:
            value += 50 if suit == "K" else 200
        if "Q" in suit:
            value += (25 if suit == "Q" else 75 if len(suit) == 2 else 100) - (25 if above_jack == 1 else 0)
        if "J" in suit:
            value += 50 if above_jack == 2 else 25 if above_jack == 1 else 0
        if "T" in suit and (honours == 2 or (honours == 1 and "9" in suit)):
            value += 25
    shortness = 100 * sum(max(0, 3 - length) for length in lengths(hand))
    return value + (shortness - 100 if shortness else -50)
