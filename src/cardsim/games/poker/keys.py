"""The keys of a poker scenario."""

from cardsim.games.poker.variants import VARIANT_NAMES
from cardsim.text.keys import BLANK, TEXT, AnyOf, Choice, Key, MappingOf, OneOrList

_BRACKETED = AnyOf(OneOrList(TEXT), MappingOf(AnyOf(TEXT, BLANK)))
"""Text. YAML takes a range in brackets or braces for a list or a mapping, so those are allowed too."""
_CARDS = OneOrList(AnyOf(_BRACKETED, BLANK))

KEYS = {
    "variant": Key(Choice(VARIANT_NAMES, loose=True), "The kind of poker. By default, holdem."),
    "players": Key(
        OneOrList(AnyOf(Choice(["random"]), _BRACKETED)),
        "Two or more hands or ranges, as in [AsAh, 'QQ+,AKs', random].",
    ),
    "board": Key(_CARDS, "The board so far, as in Qc 7d 2h."),
    "dead": Key(_CARDS, "Cards that are out of the pack."),
    "hands": Key(_CARDS, "In place of players: one hand to a line, as in 'As Ah Kc ?0 ?1', where ?0 is dealt."),
    "file": Key(TEXT, "In place of players: a file of such hands, relative to the study."),
}
