"""Read a scenario's keys into a `Table`, which says who holds which known cards and which dealt ones."""

import dataclasses
import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cardsim.errors import NoDealError, plural
from cardsim.games.poker.boards import read_boards
from cardsim.games.poker.notation.cards import Slot, card_set, pasted
from cardsim.games.poker.notation.course import read_course
from cardsim.games.poker.notation.piles import (
    CardUses,
    GivenCards,
    read_known_hand,
    read_pile,
    texts_of,
    write_given_cards,
)
from cardsim.games.poker.notation.players import as_text, player_range
from cardsim.games.poker.stakes import Stakes, read_stakes
from cardsim.games.poker.variants import HOLDEM, Variant, variant_of
from cardsim.model.cards import Card
from cardsim.query.game import ReadFile
from cardsim.text.entry import Entry
from cardsim.text.located import Text

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range

MAX_PLAYERS = 26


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
    """`ranges` before known cards block any hand. Holding them keeps them in `read_range`'s cache for a sweep."""
    other_boards: tuple[tuple[Slot, ...], ...] = ()
    """Any further boards. Each plays for an equal part of the pot."""
    board_range: "Range | None" = None
    """What the first cards of the boards must be, if a pattern says so. They are numbered after the ranges' cards."""
    board_pattern: str = ""
    """That pattern, as results show it."""
    stakes: Stakes | None = None

    @property
    def title(self) -> str:
        """What messages call the game."""
        return "the course format" if self.course else self.variant.title

    @property
    def has_pot(self) -> bool:
        """Whether there are equities to find. A lone player has none, except in the course format."""
        return len(self.hands) > 1 or self.course

    @property
    def boards(self) -> tuple[tuple[Slot, ...], ...]:
        """All the boards. A game with no board has one that is empty."""
        return (self.board, *self.other_boards)

    @property
    def drawn_ranges(self) -> "list[Range]":
        """The ranges that supply cards, in the order of those cards' numbers."""
        return [*self.ranges.values(), *filter(None, [self.board_range])]

    @property
    def ranking_seconds(self) -> float:
        """Roughly the time to rank every hand on every board."""
        return len(self.hands) * len(self.boards) * self.variant.hand_seconds

    def on_street(self, seat: int, street: int | None, board: Sequence[Slot]) -> tuple[Slot, ...]:
        """A player's cards on a street, followed by those of a board."""
        return (*self.hands[seat], *board[:street]) if board else self.hands[seat][:street]

    def up_to(self, board_cards: int) -> "Table":
        """This table with only the first cards of its one board. Any later ones that are known become dead."""
        board_cards = max(board_cards, self.board_range.cards if self.board_range else 0)
        later = (slot for slot in self.board[board_cards:] if isinstance(slot, Card))
        return dataclasses.replace(self, board=self.board[:board_cards], dead=(*self.dead, *later))

    @functools.cached_property
    def removed(self) -> int:
        """The set of the cards that cannot be dealt: those that are known or dead, and those that the deck lacks."""
        return card_set(itertools.chain(self.variant.stripped, self.dead, *self.boards, *self.hands))

    @functools.cached_property
    def dealt(self) -> int:
        """How many cards each deal takes from the pack."""
        return len({slot for slot in itertools.chain(*self.boards, *self.hands) if isinstance(slot, int)})


def read_table(entries: Mapping[str, Entry], read_file: ReadFile) -> Table:
    """The table that a scenario describes."""
    given = [entries[key] for key in ("players", "hands", "file") if key in entries]
    if not given and "seats" not in entries:
        raise entries["game"].error("a poker scenario needs 'players', 'hands' or 'file'")
    if len(given) > 1:
        raise given[1].key.error(f"{given[0].key.quoted} and {given[1].key.quoted} both give the hands: keep one")
    variant = variant_of(entries)
    uses = dict.fromkeys(variant.stripped, "")
    if "players" in entries or not given:
        table = _players(entries, variant, uses, read_file)
        whole = next(entries[key].at for key in ("boards", "seats", "players") if key in entries)
    else:
        if variant != HOLDEM:
            raise entries["variant"].error("a 'variant' goes with 'players'; these hands play their best five, high")
        if "board" in entries:
            raise entries["board"].key.error("'board' goes with 'players'; in these hands, repeat the shared cards")
        if other := next((entries[key].key for key in ("seats", "boards") if key in entries), None):
            raise other.error(f"{other.quoted} goes with 'players', and not with these hands")
        texts = [pasted(read_file(given[0]))] if "file" in entries else texts_of(entries, "hands")
        table, whole = _course(texts, entries, uses), texts[0] if texts else given[0].at
        if not table.hands:
            raise whole.error("there are no hands here: write one to a line, such as 'As Ah Kc ?0 ?1'")
    if table.dealt > (left := 52 - table.removed.bit_count()):
        what = f"the hands and {len(table.boards)} boards" if table.other_boards else "the hands"
        raise whole.error(f"too few cards are left: {what} need {table.dealt} more, and the deck has {left}")
    if not table.has_pot:
        _check_lone_player(entries, table)
    stakes = read_stakes(entries, len(table.hands))
    return dataclasses.replace(table, stakes=stakes) if stakes else table


def _check_lone_player(entries: Mapping[str, Entry], table: Table) -> None:
    if table.other_boards:
        raise entries["boards"].key.error("'boards' needs two players or more, since one player has no pot")
    if entries.keys().isdisjoint(("condition", "average", "frequency", "compare", "keep")):
        raise entries["players" if "players" in entries else "seats"].error(
            "one player has no pot, so there is nothing to report: add a measure, such as 'frequency: rank(p1)', "
            "or give a list of two or more, such as [AsAh, 'QQ+,AKs', random]"
        )


def _player_texts(entries: Mapping[str, Entry]) -> tuple[list[Text], int]:
    """The players that are written out, and the number of seats."""
    items = entries["players"].items() if "players" in entries else ()
    if "players" in entries and not 1 <= len(items) <= MAX_PLAYERS:
        raise entries["players"].error(
            f"'players' is a list of 1 to {MAX_PLAYERS}, such as [AsAh, 'QQ+,AKs', random], and this has {len(items)}"
        )
    seats = entries["seats"].whole_number() if "seats" in entries else len(items)
    if seats < len(items):
        raise entries["seats"].error(f"there are {len(items)} players, which is more than {plural(seats, 'seat')}")
    return list(map(as_text, items)), seats


def _players(entries: Mapping[str, Entry], variant: Variant, uses: CardUses, read_file: ReadFile) -> Table:
    """The table for the key `players`. The known cards are read first, since they block hands of the ranges."""
    players, seats = _player_texts(entries)
    known: dict[int, GivenCards] = dict.fromkeys(range(len(players), seats), ())
    for seat, player in enumerate(players):
        if (own := read_known_hand(player, variant, uses)) is not None:
            known[seat] = own
    boards = read_boards(entries, variant, uses)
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
            raise NoDealError(players[seat].place, f"no hand of the range {players[seat].quoted} is left to deal")
        hands[seat] = tuple(itertools.islice(numbers, own_range.cards))
        labels[seat] = " ".join(players[seat].value.split())
    pattern = boards.pattern and boards.pattern.without(removed)
    if pattern and not pattern.has_any(removed):
        text = texts_of(entries, "board")[0]
        raise NoDealError(text.place, f"no board that fits {text.quoted} is left to deal")
    from_pattern = tuple(itertools.islice(numbers, pattern.cards if pattern else 0))
    filled = tuple(_filled(hands[seat], variant.hole, numbers) for seat in sorted(hands))
    shared = from_pattern or _filled(boards.shared, 0, numbers)
    board, *other_boards = (_filled((*shared, *own), variant.board, numbers) for own in boards.own)
    return Table(
        filled,
        tuple(labels[seat] for seat in sorted(labels)),
        board,
        dead,
        variant,
        ranges,
        ranges_as_read=tuple(written.values()),
        other_boards=tuple(other_boards),
        board_range=pattern,
        board_pattern=" ".join(texts_of(entries, "board")[0].value.split()) if pattern else "",
    )


def _filled(slots: Sequence[Slot | None], size: int, numbers: Iterator[int]) -> tuple[Slot, ...]:
    """Complete a hand or a board, by giving the next numbers to its unknown cards and to those that were left out."""
    return tuple(next(numbers) if slot is None else slot for slot in (*slots, *[None] * (size - len(slots))))


def _course(texts: Sequence[Text], entries: Mapping[str, Entry], uses: CardUses) -> Table:
    """The table for the course format. Its placeholders are numbered again, from 0 in the order of first use."""
    written, numbers = read_course(texts), dict[int, int]()
    for slots, line in written:
        uses |= {slot: f"hand {line.quoted}" for slot in slots if isinstance(slot, Card)}
    hands = tuple(
        tuple(slot if isinstance(slot, Card) else numbers.setdefault(slot, len(numbers)) for slot in hand.slots)
        for hand in written
    )
    return Table(hands, tuple(hand.label for hand in written), (), _dead_cards(entries, uses), course=True)


def _dead_cards(entries: Mapping[str, Entry], uses: CardUses) -> tuple[Card, ...]:
    """The known dead cards. An unknown one is ignored, since taking it out of the pack changes no probability."""
    return tuple(filter(None, read_pile(texts_of(entries, "dead"), "dead", uses)))
