"""Who holds what: a scenario's keys as hands of known and dealt cards."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from cardsim.errors import NoDealError, plural
from cardsim.games.poker.notation.cards import Slot, card_set, pasted, read_marked
from cardsim.games.poker.notation.course import read_course
from cardsim.games.poker.notation.players import as_text, is_hand, is_random, player_range
from cardsim.games.poker.variants import HOLDEM, Variant, read_variant
from cardsim.model.cards import Card
from cardsim.query.game import ReadFile
from cardsim.text.entry import Entry
from cardsim.text.located import Text

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range

_MOST_PLAYERS = 26

_Written: TypeAlias = tuple[Card | None, ...]
"""Cards in their order, with None for one that is marked as unknown."""


@dataclass(frozen=True)
class Table:
    """Every hand plays its own cards and the board's. Dealt cards are numbered from 0 with no gap."""

    hands: tuple[tuple[Slot, ...], ...]
    labels: tuple[str, ...]
    board: tuple[Slot, ...]
    dead: tuple[Card, ...]
    variant: Variant = HOLDEM
    ranges: "Mapping[int, Range]" = field(default_factory=dict)
    """By seat, and `without` the known cards. Their cards are the first to be numbered."""
    course: bool = False
    written: "tuple[Range, ...]" = ()
    """The ranges as they were read. Holding them lets the next scenario of a sweep use them again."""

    @functools.cached_property
    def gone(self) -> int:
        """The set of the cards that are not in the pack."""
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
    places = dict.fromkeys(variant.stripped, "")
    if "players" in entries:
        table, whole = _players(entries, variant, places, read_file), given[0].at
    else:
        if variant != HOLDEM:
            raise entries["variant"].error("a 'variant' goes with 'players'; these hands play their best five, high")
        if "board" in entries:
            raise entries["board"].key.error("'board' goes with 'players'; in these hands, repeat the shared cards")
        texts = [pasted(read_file(given[0]))] if "file" in entries else _listed(entries, "hands")
        table, whole = _course(texts, entries, places), texts[0] if texts else given[0].at
        if not table.hands:
            raise whole.error("there are no hands here: write one to a line, such as 'As Ah Kc ?0 ?1'")
    if table.dealt > (left := 52 - table.gone.bit_count()):
        raise whole.error(f"too few cards are left: the hands need {table.dealt} more, and the pack has {left}")
    return table


def _players(entries: Mapping[str, Entry], variant: Variant, places: dict[Card, str], read_file: ReadFile) -> Table:
    players = list(map(as_text, entries["players"].items()[: _MOST_PLAYERS + 1]))
    if not 2 <= len(players) <= _MOST_PLAYERS:
        raise entries["players"].error(
            "'players' is a list of two or more, such as [AsAh, 'QQ+,AKs', random], "
            f"and this has {len(entries['players'].items())}"
        )
    known: dict[int, _Written] = {}
    for seat, player in enumerate(players):
        if is_random(player, variant):
            known[seat] = ()
        elif is_hand(player, variant):
            known[seat] = _hand(player, variant, places)
    board = _read_cards(_listed(entries, "board"), "board", places)
    if len(board) > variant.board:
        cards = f"board '{_letters(board, ' ')}' has {plural(len(board), 'card')}"
        raise entries["board"].error(f"{cards}, and {variant.title} has {variant.board or 'none'}")
    dead = _dead_cards(entries, places)

    written = {
        seat: player_range(player, variant, read_file) for seat, player in enumerate(players) if seat not in known
    }
    gone, numbers = card_set(places), itertools.count()
    ranges = {seat: hands.without(gone) for seat, hands in written.items()}
    hands: dict[int, Sequence[Slot | None]] = dict(known)
    labels = {seat: _letters(own, "") or "random" for seat, own in known.items()}
    for seat, own_range in ranges.items():
        if not own_range.has_any(gone):
            raise NoDealError(*players[seat].error(f"no hand of the range {players[seat].quoted} is left to deal").args)
        hands[seat], labels[seat] = (
            tuple(itertools.islice(numbers, own_range.cards)),
            " ".join(players[seat].value.split()),
        )
    return Table(
        tuple(_filled(hands[seat], variant.hole, numbers) for seat in sorted(hands)),
        tuple(labels[seat] for seat in sorted(labels)),
        _filled(board, variant.board, numbers),
        dead,
        variant,
        ranges,
        written=tuple(written.values()),
    )


def _hand(player: Text, variant: Variant, places: dict[Card, str]) -> _Written:
    """A player's known cards. The unknown ones among them keep their places only in stud, where order counts."""
    cards = _read_cards([player], "hand", places)
    if len(cards) > variant.hole:
        raise player.error(f"hand {player.quoted} has {len(cards)} cards, and {variant.title} deals {variant.hole}")
    if variant.hole != 7 or not any(cards):
        return tuple(filter(None, cards))
    (first, mark), *rest = read_marked(player)
    if first is None and len(mark.value) == 2 and rest[0][0] is not None:
        raise player.error(
            f"the {mark.quoted} of {player.quoted} may be one unknown card or two: write '?' for one, or '? ?' for two"
        )
    return cards[: 1 + max(place for place, card in enumerate(cards) if card)]


def _filled(slots: Sequence[Slot | None], size: int, numbers: Iterator[int]) -> tuple[Slot, ...]:
    """A hand or a board, with the next numbers for the cards that are unknown or left out."""
    return tuple(next(numbers) if slot is None else slot for slot in (*slots, *[None] * (size - len(slots))))


def _course(texts: Sequence[Text], entries: Mapping[str, Entry], places: dict[Card, str]) -> Table:
    written, numbers = read_course(texts), dict[int, int]()
    for slots, line in written:
        places |= {slot: f"hand {line.quoted}" for slot in slots if isinstance(slot, Card)}
    hands = tuple(
        tuple(slot if isinstance(slot, Card) else numbers.setdefault(slot, len(numbers)) for slot in hand.slots)
        for hand in written
    )
    return Table(hands, tuple(hand.label for hand in written), (), _dead_cards(entries, places), course=True)


def _listed(entries: Mapping[str, Entry], key: str) -> list[Text]:
    """The texts of a key that may be absent, or empty to say that there are no such cards."""
    items = entries[key].items() if key in entries else ()
    return [as_text(item) for item in items if not item.blank]


def _dead_cards(entries: Mapping[str, Entry], places: dict[Card, str]) -> tuple[Card, ...]:
    """Those that are known. To take an unknown card out of the pack changes no chance."""
    return tuple(filter(None, _read_cards(_listed(entries, "dead"), "dead", places)))


def _read_cards(texts: Sequence[Text], what: str, places: dict[Card, str]) -> _Written:
    """Cards that may stand nowhere else. `places` says where those seen so far do."""
    cards: list[Card | None] = []
    for text in texts:
        here = f"{what} {text.quoted}"
        for card, at in read_marked(text):
            if card is None:
                cards.append(None)
                continue
            if not isinstance(card, Card):
                raise at.error(f"{here} has a placeholder, and only 'hands' takes those; what is left out is dealt")
            if card in cards:
                raise at.error(f"{here} has the {card.name} twice")
            if card in places:
                why = f"is already in {places[card]}" if places[card] else "a short deck lacks"
                raise at.error(f"{here} has the {card.name}, which {why}")
            places[card] = here
            cards.append(card)
    return tuple(cards)


def _letters(cards: _Written, separator: str) -> str:
    return separator.join(f"{card:T}" if card else "??" for card in cards)
