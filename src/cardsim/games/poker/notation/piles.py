"""Read the known cards of a hand, a board or the dead cards, and see that no card is used twice."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from cardsim.games.poker.notation.cards import read_cards_and_unknowns
from cardsim.games.poker.notation.players import as_text, is_hand, is_random
from cardsim.games.poker.variants import Variant
from cardsim.model.cards import Card
from cardsim.text.entry import Entry
from cardsim.text.located import Text

GivenCards: TypeAlias = tuple[Card | None, ...]
"""Cards in the order in which they were written, with None for an unknown one such as `??`."""

CardUses: TypeAlias = dict[Card, str]
"""Where each card has been used so far, for messages: `board 'Kc 7d 2h'`. It is empty if the deck lacks the card."""


def read_known_hand(player: Text, variant: Variant, uses: CardUses) -> GivenCards | None:
    """A player's known cards, or None for a range. Unknown cards keep their positions only in stud."""
    if is_random(player, variant):
        return ()
    if not is_hand(player, variant):
        return None
    cards = read_pile([player], "hand", uses)
    if len(cards) > variant.hole:
        raise player.error(f"hand {player.quoted} has {len(cards)} cards, and {variant.title} deals {variant.hole}")
    if not variant.is_stud or not any(cards):
        return tuple(filter(None, cards))
    (first, mark), *rest = read_cards_and_unknowns(player)
    if first is None and len(mark.value) == 2 and rest[0][0] is not None:
        raise player.error(
            f"the {mark.quoted} of {player.quoted} may be one unknown card or two: write '?' for one, or '? ?' for two"
        )
    return cards[: 1 + max(place for place, card in enumerate(cards) if card)]


def texts_of(entries: Mapping[str, Entry], key: str) -> list[Text]:
    """The texts that a key gives. There are none if the key is absent or blank."""
    items = entries[key].items() if key in entries else ()
    return [as_text(item) for item in items if not item.blank]


def read_pile(texts: Sequence[Text], what: str, uses: CardUses) -> GivenCards:
    """Read cards that must not be used anywhere else, and add them to `uses`. `what` names them in messages."""
    cards: list[Card | None] = []
    for text in texts:
        here = f"{what} {text.quoted}"
        for card, at in read_cards_and_unknowns(text):
            if card is None:
                cards.append(None)
                continue
            if not isinstance(card, Card):
                raise at.error(f"{here} has a placeholder, and only 'hands' takes those; what is left out is dealt")
            if card in cards:
                raise at.error(f"{here} has the {card.name} twice")
            if card in uses:
                why = f"is already in {uses[card]}" if uses[card] else "a short deck lacks"
                raise at.error(f"{here} has the {card.name}, which {why}")
            uses[card] = here
            cards.append(card)
    return tuple(cards)


def write_given_cards(cards: GivenCards, separator: str) -> str:
    """Cards as results show them, with `??` for an unknown one."""
    return separator.join(f"{card:T}" if card else "??" for card in cards)
