"""Play whole games among model players.

This is a second implementation of `knock/game.py` and `knock/models.py`. It draws its random numbers in the same order,
so a test can compare the two game by game. Each draw takes a `counter` into the deal's random stream, and returns the
next one. Sets of players are bit masks.
"""

from cardsim.games.arithmetic.kernels.declarations import PlayGames
from cardsim.games.arithmetic.knock.models import ANSWER_MS, CERTAIN, MOST_ROUNDS, MOST_SOLUTIONS, NEVER, ROUND_MS
from cardsim.jit.intrinsics import popcount, scalars
from cardsim.jit.kernel import Block, inline
from cardsim.jit.streams import first_counter, number_below
from cardsim.model.program import LANES


def play_games(call: PlayGames, block: Block) -> None:
    """Play one game in each live lane. A dead lane gets the results of one empty round, to stay within range."""
    players, points = len(call.points), call.points_so_far
    for lane in range(block.vectors * LANES):
        counter, active, rounds, total_ms, void, wrong = first_counter(block, lane), (1 << players) - 1, 0, 0, 0, 0
        for seat in range(players):
            points[seat] = 0
        while scalars(call.alive)[lane] and popcount(active) >= call.players_needed and rounds < MOST_ROUNDS:
            counter, elapsed, penalised, right = _play_round(block, counter, rounds, active, call)
            rounds, total_ms = rounds + 1, total_ms + elapsed + ROUND_MS
            void, wrong = void + (penalised == 0), wrong + (penalised != 0 and not right)
            for seat in range(players):
                points[seat] += penalised >> seat & 1
                active &= ~((points[seat] >= call.point_limit) << seat)
        scalars(call.rounds)[lane], scalars(call.seconds)[lane] = max(rounds, 1), total_ms // 1000
        scalars(call.void_rounds)[lane], scalars(call.wrong_answers)[lane] = void, wrong
        scalars(call.players_left)[lane] = popcount(active)
        for seat in range(players):
            scalars(call.points[seat])[lane] = points[seat]


@inline
def _play_round(block: Block, counter: int, played: int, active: int, call: PlayGames) -> tuple[int, int, int, bool]:
    """Play one round, after `played` earlier ones.

    Return the next counter, the milliseconds of knocking, the players who get a point, and whether the answer was
    right.
    """
    players, knocks, found, barring = len(call.points), call.knocks, call.found_ms, played % call.barrings
    if call.bar_at_random:
        counter, barring = number_below(block, counter, call.barrings)
    counter, column, spare = _deal(block, counter, call)
    solutions, count = _count_solutions(0, barring, column, call), 0
    for seat in range(players):
        if active >> seat & 1:
            counter, knock, found[seat] = _think(block, counter, seat, solutions, call)
            if knock <= call.deadline_ms:
                # Pack the time, the distance from the lead seat and the seat, so that sorting breaks ties by distance.
                _insert_sorted(knocks, count, knock << 8 | (seat - played) % players << 4 | seat)
                count += 1
    if count == 0:
        return counter, call.deadline_ms, 0, False
    # The knocking ends when only one player is left, or else at the deadline.
    count = min(count, popcount(active) - 1)
    elapsed, waiting = knocks[count - 1] >> 8 if count == popcount(active) - 1 else call.deadline_ms, active
    for turn in range(count):
        waiting ^= 1 << (knocks[turn] & 15)
    # One of those who knocked is picked at random, and must answer.
    counter, turn = number_below(block, counter, count)
    picked = knocks[turn] & 15
    right = found[picked] <= elapsed * (call.hand_size - call.face_down) // call.hand_size + ANSWER_MS
    if call.has_spare and not right:
        _insert_sorted(call.hand, call.hand_size, spare)
        counter, time = _search(block, counter, picked, _count_solutions(1, barring, column, call), call)
        right = time <= ANSWER_MS
    return counter, elapsed, waiting if right else 1 << picked, right


@inline
def _deal(block: Block, counter: int, call: PlayGames) -> tuple[int, int, int]:
    """Deal a round into `call.hand`. Return the next counter, the target's column and the spare card."""
    drawn, column, card = 0, 0, 0
    for turn in range(call.hand_size + 1 + call.has_spare):
        if turn == call.hand_size and not call.target_is_card:
            counter, column = number_below(block, counter, call.target_count)
            continue
        counter, place = number_below(block, counter, len(call.pack) - drawn)
        for earlier in range(drawn):  # skip over the cards that have been drawn
            place += place >= call.drawn[earlier]
        if not call.put_back:
            _insert_sorted(call.drawn, drawn, place)
            drawn += 1
        card = call.pack[place]
        if turn < call.hand_size:
            _insert_sorted(call.hand, turn, card)
        elif turn == call.hand_size:
            column = card
    return counter, column, card


@inline
def _insert_sorted(ascending: list[int], count: int, item: int) -> None:
    """Insert an item into a sorted array that has `count` items so far."""
    for place in range(count):
        ascending[place], item = min(ascending[place], item), max(ascending[place], item)
    ascending[count] = item


@inline
def _count_solutions(spare: int, barring: int, column: int, call: PlayGames) -> int:
    """Look up how many solutions the current hand has. `spare` is 1 if the hand includes the spare card."""
    index = 0
    for k in range(call.hand_size + spare):
        index += call.terms[k][call.hand[k]]
    hand = call.hand_of_index[spare][index]
    return int(call.solutions[spare * call.barrings + barring][hand * call.row_length + column])


@inline
def _search(block: Block, counter: int, seat: int, solutions: int, call: PlayGames) -> tuple[int, int]:
    """The same as `Style.search`. Return the next counter, and the time of the first solution that is spotted."""
    first = NEVER
    for _ in range(min(solutions, MOST_SOLUTIONS)):
        counter, roll = number_below(block, counter, CERTAIN)
        if roll < call.styles[seat].skill:
            counter, time = number_below(block, counter, call.styles[seat].search_ms)
            first = min(first, time)
    return counter, first


@inline
def _think(block: Block, counter: int, seat: int, solutions: int, call: PlayGames) -> tuple[int, int, int]:
    """The same as `Style.think`. Return the next counter, the time of the knock, and the time of a solution."""
    counter, found = _search(block, counter, seat, solutions, call)
    counter, roll = number_below(block, counter, CERTAIN)
    gambles, gamble = roll < call.styles[seat].bluff, NEVER
    if call.face_down and not gambles:
        counter, roll = number_below(block, counter, CERTAIN)
        gambles = roll < call.styles[seat].skill
    if gambles:
        counter, gamble = number_below(block, counter, call.styles[seat].search_ms)
    return counter, gamble if call.face_down else min(gamble, found), found
