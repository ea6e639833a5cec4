"""The labels under which results show poker's values: rankings, made hands, cards, suits, starting hands and combos."""

import functools

from cardsim.games.poker.notation.cards import CARD_LETTERS, write_cards
from cardsim.games.poker.variants import HOLDEM, Variant
from cardsim.model.cards import SUIT_SYMBOLS, VALUE_LETTERS, Suit
from cardsim.model.scales import LabelGrid, Scale

_VALUES = tuple(reversed(VALUE_LETTERS))


@functools.cache
def ranking_scale(variant: Variant) -> Scale:
    """A variant's hand rankings, from the worst."""
    if set(variant.rankings) != set(HOLDEM.rankings):
        return Scale(f"{variant.title} ranking", variant.rankings, precedence=1, lists_unseen=True)
    return Scale("ranking", variant.rankings, precedence=1, usual_order=HOLDEM.rankings, lists_unseen=True)


MADE_HANDS = (
    *("NOTHING", "ACE_HIGH", "WEAK_PAIR", "MIDDLE_PAIR", "POCKET_PAIR_BELOW_TOP", "TOP_PAIR", "OVERPAIR", "TWO_PAIR"),
    *("TRIPS", "SET", "STRAIGHT", "FLUSH", "FULL_HOUSE", "QUADS", "STRAIGHT_FLUSH"),
)
"""What hole cards can add to a board, rising as in hold'em."""


@functools.cache
def made_scale(variant: Variant) -> Scale:
    """The same in a variant's own order."""
    by_ranking = {"THREE_OF_A_KIND": ("TRIPS", "SET"), "FOUR_OF_A_KIND": ("QUADS",)}
    higher = (label for ranking in variant.rankings[3:] for label in by_ranking.get(ranking, [ranking]))
    labels = (*MADE_HANDS[: MADE_HANDS.index("TRIPS")], *higher)
    return Scale("made hand", labels, precedence=1, usual_order=MADE_HANDS, lists_unseen=True, hides_constants=True)


_SUIT_LETTERS = str.maketrans(SUIT_SYMBOLS, "shdc" * 2)


def _normal_cards(word: str) -> str:
    """`10♠Kh` and `KhTs` are the same cards."""
    letters = word.lower().replace("10", "t").translate(_SUIT_LETTERS)
    return "".join(sorted(letters[place : place + 2] for place in range(0, len(letters), 2)))


def _normal_starting_hand(word: str) -> str:
    """`10Js` and `JTs` are the same starting hand."""
    letters = word.lower().replace("10", "t")
    return "".join(sorted(letters[:2])) + letters[2:]


_DECK = LabelGrid(_VALUES, tuple(tuple(value + suit for value in _VALUES) for suit in "shdc"), "a row for each suit")
CARDS = Scale("card", tuple(CARD_LETTERS), _DECK, precedence=2, normal_form=_normal_cards)
"""The 52 cards, from the twos up."""
_SUIT_NAMES = {suit.letter: suit.name.lower() for suit in Suit}
SUITS = Scale(
    "suit",
    tuple(suit.name.lower() for suit in Suit),
    precedence=2,
    normal_form=lambda word: _SUIT_NAMES.get(word.lower().translate(_SUIT_LETTERS), word.lower()),
)


def _starting_hand(row: int, column: int) -> str:
    suffix = "" if row == column else "s" if row < column else "o"
    return _VALUES[min(row, column)] + _VALUES[max(row, column)] + suffix


def _starting_hands() -> Scale:
    size = len(_VALUES)
    rows = tuple(tuple(_starting_hand(row, column) for column in range(size)) for row in range(size))
    in_order = dict.fromkeys(
        hand for high in range(size) for low in range(high, size) for hand in (rows[high][low], rows[low][high])
    )
    grid = LabelGrid(_VALUES, rows, "suited above the diagonal, offsuit below")
    return Scale("starting hand", tuple(in_order), grid, precedence=3, normal_form=_normal_starting_hand)


STARTING_HANDS = _starting_hands()
"""The 169 starting hands, from the aces down: `AA`, `AKs`, `AKo` and so on."""


def count_combos(starting_hand: str) -> int:
    """6 for a pair, 4 for a suited hand, and 12 for an offsuit one."""
    return {"": 6, "s": 4, "o": 12}[starting_hand[2:]]


def starting_hand_of(combo: str) -> str:
    """`AKs` for `AhKh`, `AKo` for `AhKd`, and `AA` for `AhAd`."""
    ranks, suits = combo[::2], combo[1::2]
    if ranks[0] == ranks[1]:
        return ranks
    return ranks + ("s" if suits[0] == suits[1] else "o")


@functools.cache
def combo_scale() -> Scale:
    """The 1,326 pairs of cards, from the aces down."""
    pairs = ((high, low) for high in reversed(range(52)) for low in reversed(range(high)))
    return Scale("combo", tuple(map(write_cards, pairs)), precedence=4, normal_form=_normal_cards)
