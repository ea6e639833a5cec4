"""Play whole games among model players, by the rules of `knock` and the habits of `models`, draw for draw."""

import numpy as np

from cardsim.games.arithmetic.models import ANSWER_MS, CERTAIN, MOST_ROUNDS, MOST_SOLUTIONS, NEVER, ROUND_MS
from cardsim.lanes.intrinsics import as_scalars, part_of, popcount
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.lanes.streams import FIRST_PURPOSE, number_below
from cardsim.model.program import LANES

_PLAYERS, _LIMIT, _NEEDED, _DEADLINE, _BARRINGS, _AT_RANDOM, _FACE_DOWN, _SPARE = range(8)
_CARDS, _PACK, _PUT_BACK, _VALUES, _TARGETS, _TARGET_CARD, _STYLES = range(8, 15)
"""The args. `_NEEDED` is how many players must be in for the game to go on; each player has three `figures`."""
_PLACES, _TERMS, _DRAWN, _HAND, _KNOCKS, _FOUND, _POINTS, _TABLES = range(8)
"""The data: the place among the values of each card of the pack; the numbering's terms; five lists to write to. Then
for the cards, and for them with the spare one, each number's hand and the solutions under each barring."""


def play_games(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Play a game in each live lane. rows: `alive`.

    out, all wide: the rounds; the seconds; the void rounds; the wrong answers; the players left; each one's points.
    """
    players, points = args[_PLAYERS], part_of(data, _POINTS)
    for lane in range(block.vectors * LANES):
        purpose, active, rounds, total_ms, void, wrong = FIRST_PURPOSE, (1 << players) - 1, 0, 0, 0, 0
        for seat in range(players):
            points[seat] = 0
        while as_scalars(rows[0], np.int16)[lane] and popcount(active) >= args[_NEEDED] and rounds < MOST_ROUNDS:
            purpose, elapsed, penalised, right = _play_round(block, lane, purpose, rounds, active, args, data)
            rounds, total_ms = rounds + 1, total_ms + elapsed + ROUND_MS
            void, wrong = void + (penalised == 0), wrong + (penalised != 0 and not right)
            for seat in range(players):
                points[seat] += penalised >> seat & 1
                active &= ~((points[seat] >= args[_LIMIT]) << seat)
        for row, figure in enumerate((rounds, total_ms // 1000, void, wrong, popcount(active))):
            as_scalars(out[row], np.int32)[lane] = figure
        for seat in range(players):
            as_scalars(out[5 + seat], np.int32)[lane] = points[seat]


@inline
def _play_round(
    block: Block, lane: int, purpose: int, played: int, active: int, args: Integers, data: Integers
) -> tuple[int, int, int, bool]:
    """The next purpose; how long the knocking took; who gets a point, a bit for each; whether the answer was right."""
    players, knocks, found, barring = (
        args[_PLAYERS],
        part_of(data, _KNOCKS),
        part_of(data, _FOUND),
        played % args[_BARRINGS],
    )
    if args[_AT_RANDOM]:
        purpose, barring = number_below(block, lane, purpose, args[_BARRINGS])
    purpose, column, spare = _deal(block, lane, purpose, args, data)
    solutions, count = _solutions(0, barring, column, args, data), 0
    for seat in range(players):
        if active >> seat & 1:
            purpose, knock, found[seat] = _think(block, lane, purpose, seat, solutions, args)
            if knock <= args[_DEADLINE]:  # at the same moment, the one nearer the lead knocks first
                _insert(knocks, count, knock << 8 | (seat - played) % players << 4 | seat)
                count += 1
    if count == 0:
        return purpose, args[_DEADLINE], 0, False
    count = min(count, popcount(active) - 1)
    elapsed, waiting = knocks[count - 1] >> 8 if count == popcount(active) - 1 else args[_DEADLINE], active
    for turn in range(count):
        waiting ^= 1 << (knocks[turn] & 15)
    purpose, turn = number_below(block, lane, purpose, count)
    picked = knocks[turn] & 15
    right = found[picked] <= elapsed * (args[_CARDS] - args[_FACE_DOWN]) // args[_CARDS] + ANSWER_MS
    if args[_SPARE] and not right:
        _insert(part_of(data, _HAND), args[_CARDS], spare)
        purpose, time = _search(block, lane, purpose, picked, _solutions(1, barring, column, args, data), args)
        right = time <= ANSWER_MS
    return purpose, elapsed, waiting if right else 1 << picked, right


@inline
def _deal(block: Block, lane: int, purpose: int, args: Integers, data: Integers) -> tuple[int, int, int]:
    """Fill the hand. The result is the next purpose, the target's column and the spare card."""
    drawn, column, card = 0, 0, 0
    for turn in range(args[_CARDS] + 1 + args[_SPARE]):
        if turn == args[_CARDS] and not args[_TARGET_CARD]:
            purpose, column = number_below(block, lane, purpose, args[_TARGETS])
            continue
        purpose, place = number_below(block, lane, purpose, args[_PACK] - drawn)
        for earlier in range(drawn):
            place += place >= part_of(data, _DRAWN)[earlier]
        if not args[_PUT_BACK]:
            _insert(part_of(data, _DRAWN), drawn, place)
            drawn += 1
        card = part_of(data, _PLACES)[place]
        if turn < args[_CARDS]:
            _insert(part_of(data, _HAND), turn, card)
        elif turn == args[_CARDS]:
            column = card
    return purpose, column, card


@inline
def _insert(rising: Integers, count: int, item: int) -> None:
    for place in range(count):
        rising[place], item = min(rising[place], item), max(rising[place], item)
    rising[count] = item


@inline
def _solutions(spare: int, barring: int, column: int, args: Integers, data: Integers) -> int:
    number, first = 0, _TABLES + spare * (1 + args[_BARRINGS])
    for k in range(args[_CARDS] + spare):
        number += part_of(data, _TERMS)[k * args[_VALUES] + part_of(data, _HAND)[k]]
    hand = as_scalars(part_of(data, first), np.int32)[number]
    return int(as_scalars(part_of(data, first + 1 + barring), np.int32)[hand * (args[_TARGETS] + 2) + column])


@inline
def _search(block: Block, lane: int, purpose: int, seat: int, solutions: int, args: Integers) -> tuple[int, int]:
    first = NEVER
    for _ in range(min(solutions, MOST_SOLUTIONS)):
        purpose, luck = number_below(block, lane, purpose, CERTAIN)
        if luck < args[_STYLES + 3 * seat]:
            purpose, time = number_below(block, lane, purpose, args[_STYLES + 3 * seat + 1])
            first = min(first, time)
    return purpose, first


@inline
def _think(block: Block, lane: int, purpose: int, seat: int, solutions: int, args: Integers) -> tuple[int, int, int]:
    purpose, found = _search(block, lane, purpose, seat, solutions, args)
    purpose, luck = number_below(block, lane, purpose, CERTAIN)
    gambles, gamble = luck < args[_STYLES + 3 * seat + 2], NEVER
    if args[_FACE_DOWN] and not gambles:
        purpose, luck = number_below(block, lane, purpose, CERTAIN)
        gambles = luck < args[_STYLES + 3 * seat]
    if gambles:
        purpose, gamble = number_below(block, lane, purpose, args[_STYLES + 3 * seat + 1])
    return purpose, gamble if args[_FACE_DOWN] else min(gamble, found), found
