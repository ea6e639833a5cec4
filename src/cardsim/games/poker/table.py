"""Read a scenario's keys into a `Table`, which says who holds which known cards and which dealt ones."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from cardsim.errors import NoDealError, plural
from cardsim.games.poker.notation.cards import Slot, card_set, pasted, read_cards_and_unknowns
from cardsim.games.poker.notation.course import read_course
from cardsim.games.poker.notation.players import as_text, is_hand, is_random, player_range
from cardsim.games.poker.variants import HOLDEM, Variant, read_variant
from cardsim.model.cards import Card
from cardsim.query.game import ReadFile
from cardsim.text.entry import Entry
from cardsim.text.located import Text

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range

MAX_PLAYERS = 26

_GivenCards: TypeAlias = tuple[Card | None, ...]
"""Cards in the order in which they were written, with None for an unknown one such as `??`."""

_CardUses: TypeAlias = dict[Card, str]
"""Where each card has been used so far, for messages: `board 'Kc 7d 2h'`. It is empty if the deck lacks the card."""


@dataclass(frozen=True)
class Table:
    """Who holds which cards. Each hand plays its own cards together with the board.

    A card is either known, or is the number of a card that is dealt. Those numbers run from 0 with no gap.
    """

    hands: tuple[tuple[Slot, ...], ...]
    labels: tuple[str, ...]
    """How results show each hand."""
    board: tuple[Slot, ...]
    dead: tuple[Card, ...]
    variant: Variant = HOLDEM
    ranges: "Mapping[int, Range]" = field(default_factory=dict)
    """The range of each seat that has one, less the hands that known cards block. Their cards are numbered first."""
    course: bool = False
    """True for the course format, in which there is no board and any hands may share cards."""
    ranges_as_read: "tuple[Range, ...]" = ()
    """Nothing reads these. Holding them keeps them in `read_range`'s cache for the next scenario of a sweep."""

    @functools.cached_property
    def removed(self) -> int:
        """The set of the cards that cannot be dealt: those that are known or dead, and those that the deck lacks."""
        return card_set(itertools.chain(self.variant.stripped, self.dead, self.board, *self.hands))

    @functools.cached_property
    def dealt(self) -> int:
        """How many cards each deal takes from the pack."""
        return len({slot for slot in itertools.chain(self.board, *self.hands) if isinstance(slot, int)})


def read_table(entries: Mapping[str, Entry], read_file: ReadFile) -> Table:
    """The table that a scenario describes."""
    given = [entries[key] for key in ("players", "hands", "file") if key in entries]
    if not given:
        raise entries["game"].error("a poker scenario needs 'players', 'hands' or 'file'")
    if len(given) > 1:
        raise given[1].key.error(f"{given[0].key.quoted} and {given[1].key.quoted} both give the hands: keep one")
    variant = read_variant(entries["variant"].text()) if "variant" in entries else HOLDEM
    uses = dict.fromkeys(variant.stripped, "")
    if "players" in entries:
        table, whole = _players(entries, variant, uses, read_file), given[0].at
    else:
        if variant != HOLDEM:
            raise entries["variant"].error("a 'variant' goes with 'players'; these hands play their best five, high")
        if "board" in entries:
            raise entries["board"].key.error("'board' goes with 'players'; in these hands, repeat the shared cards")
        texts = [pasted(read_file(given[0]))] if "file" in entries else _texts_of(entries, "hands")
        table, whole = _course(texts, entries, uses), texts[0] if texts else given[0].at
        if not table.hands:
            raise whole.error("there are no hands here: write one to a line, such as 'As Ah Kc ?0 ?1'")
    if table.dealt > (left := 52 - table.removed.bit_count()):
        raise whole.error(f"too few cards are left: the hands need {table.dealt} more, and the pack has {left}")
    return table


def _players(entries: Mapping[str, Entry], variant: Variant, uses: _CardUses, read_file: ReadFile) -> Table:
    """The table for the key `players`. The known cards are read first, since they block hands of the ranges."""
    players = list(map(as_text, entries["players"].items()[: MAX_PLAYERS + 1]))
    if not 2 <= len(players) <= MAX_PLAYERS:
        raise entries["players"].error(
            "'players' is a list of two or more, such as [AsAh, 'QQ+,AKs', random], "
            f"and this has {len(entries['players'].items())}"
        )
    known: dict[int, _GivenCards] = {}
    for seat, player in enumerate(players):
        if (own := read_known_hand(player, variant, uses)) is not None:
            known[seat] = own
    board = read_pile(_texts_of(entries, "board"), "board", uses)
    if len(board) > variant.board:
        cards = f"board '{write_given_cards(board, ' ')}' has {plural(len(board), 'card')}"
        raise entries["board"].error(f"{cards}, and {variant.title} has {variant.board or 'none'}")
    dead = _dead_cards(entries, uses)

    written = {
        seat: player_range(player, variant, read_file) for seat, player in enumerate(players) if seat not in known
    }
    removed, numbers = card_set(uses), itertools.count()
    ranges = {seat: hands.without(removed) for seat, hands in written.items()}
    hands: dict[int, Sequence[Slot | None]] = dict(known)
    labels = {seat: write_given_cards(own, "") or "random" for seat, own in known.items()}
    for seat, own_range in ranges.items():
        if not own_range.has_any(removed):
            raise NoDealError(*players[seat].error(f"no hand of the range {players[seat].quoted} is left to deal").args)
        hands[seat] = tuple(itertools.islice(numbers, own_range.cards))
        labels[seat] = " ".join(players[seat].value.split())
    return Table(
        tuple(_filled(hands[seat], variant.hole, numbers) for seat in sorted(hands)),
        tuple(labels[seat] for seat in sorted(labels)),
        _filled(board, variant.board, numbers),
        dead,
        variant,
        ranges,
        ranges_as_read=tuple(written.values()),
    )


def read_known_hand(player: Text, variant: Variant, uses: _CardUses) -> _GivenCards | None:
    """A player's known cards, or None for a range. Unknown cards keep their positions only in stud."""
    if is_random(player, variant):
        return ()
    if not is_hand(player, variant):
        return None
    cards = read_pile([player], "hand", uses)
    if len(cards) > variant.hole:
        raise player.error(f"hand {player.quoted} has {len(cards)} cards, and {variant.title} deals {variant.hole}")
    if variant.hole != 7 or not any(cards):
        return tuple(filter(None, cards))
    (first, mark), *rest = read_cards_and_unknowns(player)
    if first is None and len(mark.value) == 2 and rest[0][0] is not None:
        raise player.error(
            f"the {mark.quoted} of {player.quoted} may be one unknown card or two: write '?' for one, or '? ?' for two"
        )
    return cards[: 1 + max(place for place, card in enumerate(cards) if card)]


def _filled(slots: Sequence[Slot | None], size: int, numbers: Iterator[int]) -> tuple[Slot, ...]:
    """Complete a hand or a board, by giving the next numbers to its unknown cards and to those that were left out."""
    return tuple(next(numbers) if slot is None else slot for slot in (*slots, *[None] * (size - len(slots))))


def _course(texts: Sequence[Text], entries: Mapping[str, Entry], uses: _CardUses) -> Table:
    """The table for the course format. Its placeholders are numbered again, from 0 in the order of first use."""
    written, numbers = read_course(texts), dict[int, int]()
    for slots, line in written:
        uses |= {slot: f"hand {line.quoted}" for slot in slots if isinstance(slot, Card)}
    hands = tuple(
        tuple(slot if isinstance(slot, Card) else numbers.setdefault(slot, len(numbers)) for slot in hand.slots)
        for hand in written
    )
    return Table(hands, tuple(hand.label for hand in written), (), _dead_cards(entries, uses), course=True)


def _texts_of(entries: Mapping[str, Entry], key: str) -> list[Text]:
    """The texts that a key gives. There are none if the key is absent or blank."""
    items = entries[key].items() if key in entries else ()
    return [as_text(item) for item in items if not item.blank]


def _dead_cards(entries: Mapping[str, Entry], uses: _CardUses) -> tuple[Card, ...]:
    """The known dead cards. An unknown one is ignored, since taking it out of the pack changes no probability."""
    return tuple(filter(None, read_pile(_texts_of(entries, "dead"), "dead", uses)))


def read_pile(texts: Sequence[Text], what: str, uses: _CardUses) -> _GivenCards:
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


def write_given_cards(cards: _GivenCards, separator: str) -> str:
    """Cards as results show them, with `??` for an unknown one."""
    return separator.join(f"{card:T}" if card else "??" for card in cards)
