"""The natural order of labels and groups, for pandas' ordered categories."""

import re
from collections.abc import Collection, Sequence

from cardsim.model.cards import VALUE_LETTERS, HandRanking
from cardsim.results.tables import GROUP_SEPARATOR, HIGH, LOW

USUAL_RANKINGS = tuple(ranking.name for ranking in reversed(HandRanking))

_NUMBER = re.compile(r"-?[0-9]+")
_CARDS = re.compile(rf"(?:[{VALUE_LETTERS}][shdc]){{1,2}}")
_STARTING_HAND = re.compile(rf"([{VALUE_LETTERS}])(?:\1|[{VALUE_LETTERS}][so])")
_LOW, _NUMBERS, _RANKINGS, _SINGLE_CARDS, _STARTING_HANDS, _COMBOS, _OTHERS, _HIGH = range(8)


def in_order(labels: Collection[str], rankings: Sequence[str] = USUAL_RANKINGS) -> list[str]:
    """Distinct labels, each kind together and in the order of its values. A group's parts are compared in turn.

    One ranking brings in the rest, so that any of them can be compared with.

    >>> in_order(["High", "10", "2, FLUSH", "2, PAIR", "-1", "Low"])
    ['Low', '-1', '2, PAIR', '2, FLUSH', '10', 'High']
    >>> in_order(["22", "AKo", "99", "AA", "AKs"])
    ['AA', 'AKs', 'AKo', '99', '22']
    """
    parts = {part for label in labels for part in label.split(GROUP_SEPARATOR)}
    numbers = set(filter(_NUMBER.fullmatch, parts))
    hands = set(filter(_STARTING_HAND.fullmatch, parts))
    # 22 to 99 are pairs among other starting hands, unless other numbers reach as high.
    if hands - numbers and all(int(number) < 22 for number in numbers - hands):
        numbers -= hands
    places = {part: (_NUMBERS, int(part)) if part in numbers else _place(part, rankings) for part in parts}
    places |= {name: _place(name, rankings) for name in rankings}
    whole = {*labels, *rankings} if set(labels) & set(rankings) else labels
    return sorted(whole, key=lambda label: ([places[part] for part in label.split(GROUP_SEPARATOR)], label))


def _place(label: str, rankings: Sequence[str]) -> tuple[int, ...]:
    """Cards rise from the twos. Hands fall from the aces, as the tables list them."""
    if label in rankings:
        return _RANKINGS, rankings.index(label)
    if _STARTING_HAND.fullmatch(label):
        return _STARTING_HANDS, -VALUE_LETTERS.index(label[0]), -VALUE_LETTERS.index(label[1]), label.endswith("o")
    if _CARDS.fullmatch(label):
        cards = zip(label[::2], label[1::2], strict=True)
        codes = [4 * VALUE_LETTERS.index(value) + "shdc".index(suit) for value, suit in cards]
        return (_SINGLE_CARDS, *codes) if len(codes) == 1 else (_COMBOS, -codes[0], -codes[1])
    return ({LOW: _LOW, HIGH: _HIGH}.get(label, _OTHERS),)
