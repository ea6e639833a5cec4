"""Find the scenarios of one item of a study that can be answered together. See `Batching.find`.

Rows of fixed hands go to `spots`. Heads-up scenarios of hold'em ranges on one board go to `exact.matchups`.
"""

import contextlib
import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsim.errors import InputError
from cardsim.games.poker.dealing import least_deal_seconds
from cardsim.games.poker.description import describe_unknown_cards
from cardsim.games.poker.exact.boards import Boards
from cardsim.games.poker.exact.combos import hand_as_range
from cardsim.games.poker.exact.heads_up import quicker_kernel
from cardsim.games.poker.exact.matchups import MAX_CLASSES, MAX_TOTAL_WEIGHT, Matchups
from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.likelihood import ALL_FLOPS, count_flops, unit_of_weight
from cardsim.games.poker.notation.cards import card_set, pasted
from cardsim.games.poker.notation.players import is_hand, is_random, player_range
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array
from cardsim.games.poker.spots.batches import Spots
from cardsim.games.poker.spots.cells import describe_piles, read_piles
from cardsim.games.poker.variants import Variant, variant_of
from cardsim.model.batch import Batch, IsWorthwhile, RowTexts, members_of_groups
from cardsim.text.entry import Entry
from cardsim.text.located import Source, Text
from cardsim.text.warnings import Warnings

_FEWEST_MATCHUPS = 500
"""Fewer scenarios than this on one board take about a second one by one."""
_MOST_RANGES = 5000
_PLANNING_SECONDS = 2e-3
"""Roughly what a scenario costs besides its deals."""


class _Player(NamedTuple):
    label: str
    as_read: Range
    hands: Range
    """Those that the known cards do not block."""


def find_batches(
    settings: Mapping[str, Entry], columns: Mapping[str, Sequence[Any]], is_worthwhile: IsWorthwhile, is_table: bool
) -> Iterator[Batch]:
    """The batches among some scenarios."""
    if not (players := columns.get("players")) or not is_worthwhile(0, 0):
        return
    variant = variant_of(settings)
    board, dead = (
        pc.binary_join_element_wise(*columns[key], ",", null_handling="replace")
        if columns.get(key)
        else pa.repeat("", len(players[0]))
        for key in ("board", "dead")
    )
    if is_table:
        yield from Spots(variant, players, board, dead).batches(is_worthwhile)
    if len(players) == variant.hole == 2:
        piles = pc.binary_join_element_wise(board, dead, "\0").dictionary_encode()
        for rows in members_of_groups(piles.indices.to_numpy()):
            if len(rows) >= _FEWEST_MATCHUPS:
                own = [column.take(rows) for column in (*players, board, dead)]
                batch = _matchups(variant, own[:2], own[2][:1], own[3][:1], is_worthwhile)
                yield from [batch._replace(rows=rows[batch.rows])] if batch else []


def _matchups(variant: Variant, players: Sequence[Any], board: Any, dead: Any, wanted: IsWorthwhile) -> Batch | None:
    """A batch of the rows that have two valid ranges, if that is quicker. All have the same board and dead cards."""
    piles = read_piles(board, variant, variant.board), read_piles(dead, variant, 52)
    known, dead_cards = (int(pile.cards[0]) for pile in piles)
    out_of_play = known | dead_cards | card_set(variant.stripped)
    encoded = pa.concat_arrays(players).dictionary_encode()
    dealt, pack_size = variant.board - known.bit_count(), 52 - out_of_play.bit_count()
    if not all(pile.is_fixed[0] for pile in piles) or known & dead_cards or pack_size < dealt + 4:
        return None
    cells = encoded.dictionary.to_pylist()
    if len(cells) > _MOST_RANGES:
        return None
    read = [_read_player(cell, variant, out_of_play) for cell in cells]
    labels, ranges = [one.label for one in read if one], [one.hands for one in read if one]
    # Each cell becomes the number of its range, or -1. A null takes the last entry.
    numbers = np.append(np.where([bool(one) for one in read], np.cumsum([bool(one) for one in read]) - 1, -1), -1)
    first, second = np.split(numbers[encoded.indices.fill_null(len(cells)).to_numpy()], 2)
    rows = np.flatnonzero((first >= 0) & (second >= 0))
    if len(rows) < _FEWEST_MATCHUPS:
        return None
    boards = Boards(variant, known, out_of_play, Symmetry.of([dead_cards, known], ranges))
    matchups, run_outs = Matchups(boards, ranges), math.comb(pack_size - 4, dealt)
    if len(matchups.classes) > MAX_CLASSES:
        return None

    pairs = matchups.count_deals(first[rows], second[rows])
    alone = _seconds_alone(boards, ranges, first[rows], second[rows])
    chosen = [one for one in np.unique(alone).tolist() if wanted(one, least_deal_seconds(variant, dealt))]
    is_kept = (pairs > 0) & (pairs < 2**52 // run_outs) & np.isin(alone, chosen)
    if (alone[is_kept] + _PLANNING_SECONDS).sum() <= boards.filled_lanes * matchups.board_seconds:
        return None
    rows = rows[is_kept]
    ending = [
        *(text[0] for text in describe_piles(*(pile.letters for pile in piles))),
        describe_unknown_cards(dealt + 4, pack_size),
    ]

    def describe(part: slice) -> RowTexts:
        hands = [pa.array(labels, pa.string()).take(seat[rows[part]]) for seat in (first, second)]
        versus = pc.binary_join_element_wise(*hands, " v ")
        return RowTexts(pc.binary_join_element_wise(variant.title, versus, *ending, ", ", null_handling="skip"), hands)

    def weigh(lists: Mapping[str, Mapping[str, int]]) -> list[Fraction]:
        if ALL_FLOPS not in lists:
            return [Fraction(1)] * len(rows)
        as_read = [one.as_read for one in read if one]
        flops = count_flops(lists[ALL_FLOPS], piles[0].letters[0].as_py(), [known, dead_cards], as_read)
        units = list(map(unit_of_weight, ranges))
        return [flops * units[own] * units[other] for own, other in zip(first[rows], second[rows], strict=True)]

    deals = pairs[is_kept] * run_outs
    read_pots = functools.partial(matchups.read_pots, first[rows], second[rows])
    return Batch(rows, np.tile([0, 1], (len(rows), 1)), deals, matchups.plan, read_pots, describe, weigh)


def _read_player(cell: str, variant: Variant, out_of_play: int) -> _Player | None:
    """The player in a cell. It is None for known cards, a file, an error or a warning."""
    with contextlib.suppress(InputError), (warnings := Warnings(logged=False)).collecting():
        text = pasted(Text.of(Source(cell, "", None)))
        if is_random(text, variant):
            return _Player("random", hand_as_range(0, 0), hand_as_range(0, out_of_play))
        if not is_hand(text, variant):
            as_read = player_range(text, variant, _refuse_file)
            hands = as_read.without(out_of_play)
            if hands.has_any(0) and not (hands.remarks or warnings.messages) and hands.total_weight < MAX_TOTAL_WEIGHT:
                return _Player(" ".join(text.value.split()), as_read, hands)
    return None


def _refuse_file(entry: Entry, _: object = None) -> NoReturn:
    raise entry.error("a batch reads no file")


def _seconds_alone(boards: Boards, ranges: Sequence[Range], first: Array, second: Array) -> Array:
    """For each pair of ranges, the most that a scenario of its own would be expected to take."""
    own = [(len(hands.hands), max(hands.whole_weights) > 1) for hands in ranges]
    kinds, kind_of = np.unique(own, axis=0, return_inverse=True)
    pairs, pair_of = np.unique(kind_of.ravel()[first] * len(kinds) + kind_of.ravel()[second], return_inverse=True)
    seats = (kinds[list(divmod(pair, len(kinds)))].T for pair in pairs)
    seconds = [quicker_kernel(*sizes, is_weighted=is_weighted.any())[0] for sizes, is_weighted in seats]
    return np.asarray(boards.listed * np.array(seconds)[pair_of])
