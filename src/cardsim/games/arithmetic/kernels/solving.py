"""Solve hands for every target at once.

Each part of a hand has a list of all that its cards make, built from the lists of its own parts and kept for later
hands. An item is a number, packed in a word. Where solutions are counted it is a formula: that word, its mark, and
the mark's inverse. A whole hand needs no list: what it makes is noted in a window over the targets.
"""

import numpy as np

from cardsim.games.arithmetic.hands import BOUND, NO_NUMBER
from cardsim.games.arithmetic.kernels.declarations import SolveHands
from cardsim.games.arithmetic.kernels.steps import (
    ADD,
    CONCATENATE,
    DIVIDE,
    MULTIPLY,
    ROOT,
    SUBTRACT,
    inverse,
    mark_of,
    reduce,
    scramble,
    step,
    times,
)
from cardsim.jit.intrinsics import (
    cast,
    divide,
    lane_numbers,
    lane_of,
    load,
    lowest_bit,
    mask_bits,
    popcount,
    splat,
    where,
)
from cardsim.jit.kernel import Block, inline
from cardsim.model.program import LANES


def solve_hands(call: SolveHands, block: Block) -> None:
    """For each hand, build the list of each part that is not known yet, and then write the answers."""
    cards, state = call.hand_size, call.state[0]
    for row in range(block.start, block.stop):
        at, repeats, whole = row * cards, 0, (1 << cards) - 1
        if 2 * state.end > call.item_room:
            state.flushed, state.end = state.flushed + state.end, 0
        for card in range(cards - 1):
            repeats |= (call.hand_cards[at + card] == call.hand_cards[at + card + 1]) << card
        for part in range(1, whole + 1):
            call.parts[part] = _number(part, at, call)
            if _is_first(part, repeats) and (part == whole or call.lists[call.parts[part]].start <= state.flushed):
                _build(part, part == whole, repeats, at, call)
        _write_answers(row, call)


@inline
def _number(part: int, at: int, call: SolveHands) -> int:
    """A part's place among the hands of all sizes. A part is a bit for each of the hand's cards that it has."""
    number, size = call.first_numbers[popcount(part)], 0
    while part:
        number += call.terms[size][call.hand_places[at + lowest_bit(part)]]
        size, part = size + 1, part & (part - 1)
    return int(number)


@inline
def _is_first(part: int, repeats: int) -> bool:
    """Of the parts with the same cards, the one that takes equal cards from the left."""
    return part >> 1 & ~part & repeats == 0


@inline
def _build(part: int, last: bool, repeats: int, at: int, call: SolveHands) -> None:
    """Make a part's list, or for the whole hand fill the window."""
    state, parts, lists, items = call.state[0], call.parts, call.lists, call.items
    start, pairs, joins = state.end, 0, call.operations >> CONCATENATE
    for side in range(1, part):
        if side & ~part == 0 and _is_first(side, repeats):
            pairs += (1 + lists[parts[side]].size) * (1 + lists[parts[part ^ side]].size)
    _open(last, 1 + (joins << 2 * popcount(part)) + 2 * pairs * (1 + popcount(call.operations)), call)
    if popcount(part) == 1 or joins:
        _join(part, last, at, call)
    for side in range(1, part):
        if side & ~part or not _is_first(side, repeats):
            continue
        first, second = parts[side], parts[part ^ side]
        state.bounded |= lists[first].bounded
        for k in range(lists[first].size if last and call.may_leave_cards else 0):
            item = _item(first, k, call)
            _offer(items[item] >> 32, items[item] & 0xFFFFFFFF, items[item + 1], last, call)
        if first <= second:
            _combine(first, second, last, call)
    if not last:
        entry = parts[part]
        lists[entry].start, lists[entry].size = state.flushed + start + 1, (state.end - start) // call.item_words
        lists[entry].bounded = state.bounded
        if call.item_words > 1:
            _invert_marks(items, start, state.end)


@inline
def _open(last: bool, candidates: int, call: SolveHands) -> None:
    """Clear as much of the hash table as a list could need, and for the whole hand the window."""
    state, targets, slots = call.state[0], call.targets, 4
    while slots < min(candidates, call.slot_room) and not (last and call.item_words == 1):
        slots *= 2
    for slot in range(slots):
        call.slots[slot] = 0
    for place in range(targets[call.target_count - 1] - targets[0] + 1 if last else 0):
        call.window[place] = 0
    state.mask, state.filled, state.bounded = slots - 1, 0, 0
    state.below, state.above = NO_NUMBER, -NO_NUMBER - 1


@inline
def _item(entry: int, k: int, call: SolveHands) -> int:
    """Where a list's kth item is."""
    return int(call.lists[entry].start - 1 - call.state[0].flushed + k * call.item_words)


@inline
def _join(part: int, last: bool, at: int, call: SolveHands) -> None:
    """Offer a part's cards side by side, in every order."""
    orders = 1
    for cards in range(2, popcount(part) + 1):
        orders *= cards
    for order in range(orders):
        left, choices, number = part, order, 0
        while left and (number or left == part):  # a zero cannot lead
            chosen, turn, choices = left, choices % popcount(left), choices // popcount(left)
            for _ in range(turn):
                chosen &= chosen - 1
            card, shift = call.hand_cards[at + lowest_bit(chosen)], 10
            while shift <= card:
                shift *= 10
            left, number = left ^ (chosen & -chosen), min(number * shift + card, BOUND + 1)
        if left == 0:
            _offer(number, -1 if number > BOUND else 1, 1 if number == 1 else scramble(number, 0), last, call)


@inline
def _combine(first: int, second: int, last: bool, call: SolveHands) -> None:
    """Offer each step between two lists, in both orders."""
    items, lists, marked = call.items, call.lists, call.item_words > 1
    for way in range(2 * (ROOT + 1)):
        operation, swapped = way >> 1, way & 1
        if call.operations >> operation & 1 == 0 or (swapped and operation in (ADD, MULTIPLY)):
            continue
        for k in range(lists[first].size):
            own, others = _item(first, k, call), _item(second, 0, call)
            if last and call.whole_steps and operation <= DIVIDE and not marked:
                _note_steps(operation, swapped, items[own] >> 32, others, lists[second].size, call)
                continue
            for n in range(lists[second].size):
                other = others + n * call.item_words
                i, j = (other, own) if swapped else (own, other)
                top, bottom = step(
                    operation, items[i] >> 32, items[i] & 0xFFFFFFFF, items[j] >> 32, items[j] & 0xFFFFFFFF
                )
                top, bottom = reduce(top, bottom, last or call.whole_steps != 0)
                if bottom < 0 or (bottom and top >= call.least_step):
                    mark = mark_of(operation, items[i + 1], items[j + 1], items[j + 2]) if marked else 0
                    _offer(top, bottom, mark, last, call)


@inline
def _note_steps(operation: int, swapped: int, own: int, start: int, count: int, call: SolveHands) -> None:
    """The last step on whole numbers, a vector at a time. Few results are new, and only those are looked at."""
    state = call.state[0]
    for at in range(start, start + count, LANES):
        other = load(call.items, at) >> 32
        a, b = (other, splat(own, np.int64)) if swapped else (splat(own, np.int64), other)
        result = a + b if operation == ADD else a - b if operation == SUBTRACT else a * b
        if operation == DIVIDE:
            quotient = divide(cast(a, np.int32), cast(where(b == 0, 1, b), np.int32))
            exact = cast(quotient * cast(b, np.int32) - cast(a, np.int32), np.int64) == 0
            result = where(exact & (b != 0), cast(quotient, np.int64), NO_NUMBER)
        least, most = max(state.below + 1, call.least_step, -BOUND), min(state.above - 1, BOUND)
        news = mask_bits((result >= least) & (result <= most) & (lane_numbers(np.int64) < start + count - at))
        while news:
            _offer(lane_of(result, lowest_bit(news)), 1, 0, True, call)
            news &= news - 1


@inline
def _offer(top: int, bottom: int, mark: int, last: bool, call: SolveHands) -> None:
    """Take in a number that has been made, unless it is known."""
    state, targets, items = call.state[0], call.targets, call.items
    marked = call.item_words > 1
    if bottom < 0:
        state.bounded |= not last  # a last step that passes the bound makes no target
    elif not last:
        if state.end + call.item_words + LANES > call.item_room:
            state.bounded = 1
        elif _is_new(mark + 1 if marked else top << 32 | bottom, call):
            items[state.end + 1], items[state.end] = mark, top << 32 | bottom
            state.end += call.item_words
    elif bottom == 1 and top < targets[0]:
        state.below = max(state.below, top)
    elif bottom == 1 and top > targets[call.target_count - 1]:
        state.above = min(state.above, top)
    elif bottom == 1 and (not marked or _is_new(mark + 1, call)):
        call.window[top - targets[0]] += 1


@inline
def _is_new(key: int, call: SolveHands) -> bool:
    state, slots = call.state[0], call.slots
    slot = ((key ^ key >> 32) * 0x2545F4914F6CDD1D >> 32) & state.mask
    while slots[slot] and slots[slot] != key:
        slot = (slot + 1) & state.mask
    if slots[slot] or 8 * state.filled > 7 * state.mask:
        state.bounded |= slots[slot] == 0
        return False
    slots[slot], state.filled = key, state.filled + 1
    return True


@inline
def _invert_marks(items: list[int], start: int, stop: int) -> None:
    """Invert the product of them all, and peel each one's inverse off that."""
    product = 1
    for item in range(start, stop, 3):
        items[item + 2], product = product, times(product, items[item + 1] or 1)
    product = inverse(product)
    for item in range(stop - 3, start - 1, -3):
        items[item + 2], product = times(product, items[item + 2]), times(product, items[item + 1] or 1)


@inline
def _write_answers(row: int, call: SolveHands) -> None:
    state, targets, window = call.state[0], call.targets, call.window
    answers, at, reached = call.answers, row * call.row_length, 0
    below, above, span = state.below, -1, targets[call.target_count - 1] - targets[0] + 1
    for column in range(call.target_count):
        target = targets[column]
        while above < target - targets[0]:  # the place in the window of the first number made from the target up
            below, above = above + targets[0] if above >= 0 else below, above + 1
            while above < span and window[above] == 0:
                above += 1
        upper = above + targets[0] if above < span else state.above
        nearest = upper if upper <= BOUND and (below == NO_NUMBER or upper - target < target - below) else below
        answers[at + column] = window[target - targets[0]] if call.item_words > 1 else nearest
        reached += nearest == target
    answers[at + call.reachable_column], answers[at + call.bounded_column] = reached, state.bounded
