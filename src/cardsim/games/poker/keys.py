"""The keys of a poker scenario."""

from cardsim.games.poker.variants import VARIANT_NAMES
from cardsim.text.keys import BLANK, TEXT, Choice, Either, Key, Labelled, Several

_BRACKETED = Either(Several(TEXT), Labelled(Either(TEXT, BLANK)))
"""Text, or what YAML makes of it in brackets or braces."""
_CARDS = Several(Either(_BRACKETED, BLANK))

KEYS = {
    "variant": Key(Choice(VARIANT_NAMES, loose=True), "The kind of poker. By default, holdem."),
    "players": Key(
        Several(Either(Choice(["random"]), _BRACKETED)), "Two or more hands or ranges, as in [AsAh, 'QQ+,AKs', random]."
    ),
    "board": Key(_CARDS, "The board so far, as in Qc 7d 2h."),
    "dead": Key(_CARDS, "Cards that are out of the pack."),
    "hands": Key(_CARDS, "In place of players: one hand to a line, as in 'As Ah Kc ?0 ?1', where ?0 is dealt."),
    "file": Key(TEXT, "In place of players: a file of such hands, relative to the study."),
}
