"""Divide the rows of a table of spots into batches, each of which is one exact program."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsim.games.poker.description import describe_unknown_cards
from cardsim.games.poker.likelihood import ALL_FLOPS, count_flops
from cardsim.games.poker.spots.cells import CardColumn, describe_piles, read_hands, read_piles
from cardsim.games.poker.spots.folding import Folded, Places, Sets, distinct_rows, fold, order_players
from cardsim.games.poker.spots.shapes import Shape
from cardsim.games.poker.table import MAX_PLAYERS
from cardsim.games.poker.variants import Variant
from cardsim.model.batch import Batch, IsWorthwhile, RowTexts, members_of_groups

_MOST_RUN_OUTS = 2**25
"""A larger spot gains nothing from a batch, and a scenario of its own may find a quicker way to enumerate it."""
_FOLD_SUITS_FROM = 5000
"""With fewer run-outs than this, ranking a spot costs little more than trying its 24 exchanges of suits."""
_MOST_POSITIONS = 2**33
"""This bounds the time of a batch, to about half a minute, since it gives no figures until it is complete."""


class Spots:
    """The rows of a table, read as spots. A row that has a range or a mistake is left for a scenario of its own."""

    def __init__(self, variant: Variant, players: Sequence[Any], board: Any = None, dead: Any = None) -> None:
        """The columns are Arrow arrays of text. A null is an absent player, or no cards."""
        self.variant, blank = variant, pa.nulls(len(players[0]), pa.string())
        self.hands = [read_hands(column, variant) for column in players]
        self.board = read_piles(blank if board is None else board, variant, variant.board)
        self.dead = read_piles(blank if dead is None else dead, variant, 52)

    def batches(self, is_worthwhile: IsWorthwhile) -> Iterator[Batch]:
        """Batches for the rows that are valid spots. No row is in two, and the other rows are in none."""
        rows, seats, sets, known = self._valid_rows()
        examples, shape_of = distinct_rows(known)
        for example, members in zip(examples, members_of_groups(shape_of), strict=True):
            columns = np.flatnonzero(known[example] >= 0)
            shape = Shape(self.variant, tuple(known[example, columns].tolist()))
            if _can_be_batched(shape) and is_worthwhile(*shape.seconds):
                folded = fold(sets[np.ix_(members, columns)], by_suits=shape.run_outs >= _FOLD_SUITS_FROM)
                folded = folded._replace(seats=np.take_along_axis(seats[members], folded.seats, axis=1))
                yield from self._cut(shape, folded, rows[members])

    def _cut(self, shape: Shape, folded: Folded, rows: Places) -> Iterator[Batch]:
        """Cut the spots of one shape into batches."""
        size = min(shape.most_spots, _MOST_POSITIONS // shape.run_outs)
        for number, members in enumerate(members_of_groups(folded.spot_of // size)):
            spots, own_rows = folded.spots[number * size : (number + 1) * size], rows[members]
            yield Batch(
                own_rows,
                folded.seats[members],
                np.broadcast_to(shape.run_outs, len(own_rows)),
                plan=functools.partial(shape.plan, spots),
                read=functools.partial(shape.read_pots, len(spots), folded.spot_of[members] % size),
                describe=functools.partial(self._describe, shape, own_rows),
                weigh=functools.partial(self._weigh, own_rows),
            )

    def _weigh(self, rows: Places, lists: Mapping[str, Mapping[str, int]]) -> list[Fraction]:
        if ALL_FLOPS not in lists:
            return [Fraction(1)] * len(rows)
        known = zip(*(column.cards[rows].tolist() for column in (*self.hands, self.board, self.dead)), strict=True)
        boards = self.board.letters.take(rows).to_pylist()
        return [Fraction(count_flops(lists[ALL_FLOPS], *row)) for row in zip(boards, known, strict=True)]

    def _describe(self, shape: Shape, rows: Places, part: slice) -> RowTexts:
        """What `description.summarise` would say of some rows, if each were a scenario."""

        def letters(column: CardColumn) -> Any:
            return column.letters.take(rows[part]).cast(pa.string())

        hands = [pc.if_else(pc.equal(cells, ""), "random", cells) for cells in map(letters, self.hands)]
        parts = [self.variant.title, pc.binary_join_element_wise(*hands, " v ", null_handling="skip")]
        parts += describe_piles(letters(self.board), letters(self.dead))
        parts.append(describe_unknown_cards(shape.dealt, shape.pack_size))
        return RowTexts(pc.binary_join_element_wise(*parts, ", ", null_handling="skip"), hands)

    def _valid_rows(self) -> tuple[Places, Places, Sets, Places]:
        """The rows with no range and no card twice.

        For each there are also its seats in the standard order, its sets in that order, and the number of cards in
        each set, which is -1 for an absent player.
        """
        columns = [*self.hands, self.board, self.dead]
        sets = np.stack([column.cards for column in columns], axis=1)
        is_valid = np.bitwise_count(sets).sum(axis=1) == np.bitwise_count(np.bitwise_or.reduce(sets, axis=1))
        rows = np.flatnonzero(np.logical_and.reduce([is_valid, *(column.is_fixed for column in columns)]))
        sets, is_absent = sets[rows], np.stack([np.asarray(one.letters.is_null())[rows] for one in self.hands], axis=1)
        seats = order_players(sets[:, :-2], is_absent)
        sets[:, :-2] = np.take_along_axis(sets, seats, axis=1)
        known = np.bitwise_count(sets).astype(np.int8)
        known[:, :-2][np.take_along_axis(is_absent, seats, axis=1)] = -1
        return rows, seats, sets, known


def _can_be_batched(shape: Shape) -> bool:
    if not (2 <= shape.players <= MAX_PLAYERS and shape.dealt <= shape.pack_size and shape.run_outs <= _MOST_RUN_OUTS):
        return False
    return shape.run_outs * shape.unit < 2**53  # as `Pots` promises
