"""The keys of a poker scenario."""

from cardsim.games.poker.boards import MAX_BOARDS
from cardsim.games.poker.stakes import MAX_CHIPS
from cardsim.games.poker.table import MAX_PLAYERS
from cardsim.games.poker.variants import VARIANT_NAMES
from cardsim.text.keys import BLANK, TEXT, AnyOf, Choice, Key, MappingOf, OneOrList, RealNumber, WholeNumber

_BRACKETED = AnyOf(OneOrList(TEXT), MappingOf(AnyOf(TEXT, BLANK)))
"""Text. YAML takes a range in brackets or braces for a list or a mapping, so those are allowed too."""
_CHIPS = RealNumber(0, MAX_CHIPS)
_CARDS = OneOrList(AnyOf(_BRACKETED, BLANK))

KEYS = {
    "variant": Key(Choice(VARIANT_NAMES, loose=True), "The kind of poker. By default, holdem."),
    "players": Key(
        OneOrList(AnyOf(Choice(["random"]), _BRACKETED)), "Hands or ranges, as in [AsAh, 'QQ+,AKs', random]."
    ),
    "board": Key(_CARDS, "The board so far, as in Qc 7d 2h, or a pattern, as in Kx7y2z or K72r."),
    "boards": Key(
        AnyOf(WholeNumber(1, MAX_BOARDS), _CARDS),
        "How many boards to deal, which share the cards of 'board'; or a list of each board's own cards.",
    ),
    "seats": Key(WholeNumber(1, MAX_PLAYERS), "Fill the table to so many players, with random hands."),
    "stacks": Key(OneOrList(_CHIPS), "Each player's chips, or one number for all. Everyone is all in."),
    "pot": Key(_CHIPS, "With stacks: dead money in the main pot."),
    "dead": Key(_CARDS, "Cards that are out of the deck."),
    "hands": Key(_CARDS, "In place of players: one hand to a line, as in 'As Ah Kc ?0 ?1', where ?0 is dealt."),
    "file": Key(TEXT, "In place of players: a file of such hands, relative to the study."),
}
