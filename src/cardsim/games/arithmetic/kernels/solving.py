"""Solve hands for every target at once.

Each part of a hand has a list of all that its cards make, built from the lists of its own parts and kept for later
hands. An item is a number, packed in a word. Where solutions are counted it is a formula: that word, its mark, and
the mark's inverse. A whole hand needs no list: what it makes is noted in a window over the targets.
"""

import numpy as np

from cardsim.games.arithmetic.hands import BOUND, NO_NUMBER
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
from cardsim.lanes.intrinsics import (
    as_scalars,
    cast,
    divide,
    lane_numbers,
    lane_of,
    load,
    lowest_bit,
    mask_bits,
    part_of,
    popcount,
    splat,
    where,
)
from cardsim.lanes.kernel import Block, Integers, Rows, inline
from cardsim.model.program import LANES

HANDS, TERMS, TARGETS, ANSWERS, STATE, PARTS, LISTS, ITEMS, SLOTS, WINDOW = range(10)
"""The data: the hands; the terms of their numbering; the targets; what is found. Then what carries over from call to
call: the words below; the number of each part of the hand at hand; each part's list; the lists' items; a hash table
of what the list at hand has; a count for each number from the least target to the greatest."""
_CARDS, _VALUES, _TARGETS, _OPERATIONS, _WHOLE, _LEAST, _SOME, _WORDS, _ROOM, _MOST_SLOTS = range(10)
"""The args: the cards in a hand, and the values in the deck; the targets; a bit for each operation; whether steps
must be whole, and the least that they may be; whether cards may be left; an item's words; the size of ITEMS and
of SLOTS."""
_END, _FLUSHED, _MASK, _FILLED, _BOUNDED, _BELOW, _ABOVE = range(7)
"""The state: where the items end, and how many have been let go; the hash table's size less one, and its load; whether
a bound has cut the list at hand; the nearest numbers made on either side of the window."""


def solve_hands(out: Rows, rows: Rows, args: Integers, data: Integers, block: Block) -> None:
    """Solve the hands from `block.start` up to `block.stop`.

    A row of answers has, for each target, the nearest whole number that can be made or else the number of solutions;
    then how many targets can be made, and whether a bound cut the search.
    """
    cards, state, parts, lists = args[_CARDS], part_of(data, STATE), part_of(data, PARTS), part_of(data, LISTS)
    for row in range(block.start, block.stop):
        at, repeats, whole = row * (1 + 2 * cards) + 1, 0, (1 << cards) - 1
        if 2 * state[_END] > args[_ROOM]:
            state[_FLUSHED], state[_END] = state[_FLUSHED] + state[_END], 0
        for card in range(cards - 1):
            repeats |= (part_of(data, HANDS)[at + card] == part_of(data, HANDS)[at + card + 1]) << card
        for part in range(1, whole + 1):
            parts[part] = _number(part, at + cards, args, data)
            if _is_first(part, repeats) and (part == whole or lists[3 * parts[part]] <= state[_FLUSHED]):
                _build(part, part == whole, repeats, at, args, data)
        _write_answers(row, args, data)


@inline
def _number(part: int, at: int, args: Integers, data: Integers) -> int:
    """A part's place among the hands of all sizes. A part is a bit for each of the hand's cards that it has."""
    terms, size = part_of(data, TERMS), 0
    number = terms[args[_CARDS] * args[_VALUES] + popcount(part)]
    while part:
        number += terms[size * args[_VALUES] + part_of(data, HANDS)[at + lowest_bit(part)]]
        size, part = size + 1, part & (part - 1)
    return int(number)


@inline
def _is_first(part: int, repeats: int) -> bool:
    """Of the parts with the same cards, the one that takes equal cards from the left."""
    return part >> 1 & ~part & repeats == 0


@inline
def _build(part: int, last: bool, repeats: int, at: int, args: Integers, data: Integers) -> None:
    """Make a part's list, or for the whole hand fill the window. A list has a start, a size and whether it is cut."""
    state, parts, lists, items = part_of(data, STATE), part_of(data, PARTS), part_of(data, LISTS), part_of(data, ITEMS)
    start, pairs, joins = state[_END], 0, args[_OPERATIONS] >> CONCATENATE
    for side in range(1, part):
        if side & ~part == 0 and _is_first(side, repeats):
            pairs += (1 + lists[3 * parts[side] + 1]) * (1 + lists[3 * parts[part ^ side] + 1])
    _open(last, 1 + (joins << 2 * popcount(part)) + 2 * pairs * (1 + popcount(args[_OPERATIONS])), args, data)
    if popcount(part) == 1 or joins:
        _join(part, last, at, args, data)
    for side in range(1, part):
        if side & ~part or not _is_first(side, repeats):
            continue
        first, second = 3 * parts[side], 3 * parts[part ^ side]
        state[_BOUNDED] |= lists[first + 2]
        for k in range(lists[first + 1] if last and args[_SOME] else 0):
            item = _item(first, k, args, data)
            _offer(items[item] >> 32, items[item] & 0xFFFFFFFF, items[item + 1], last, args, data)
        if first <= second:
            _combine(first, second, last, args, data)
    if not last:
        entry = 3 * parts[part]
        lists[entry], lists[entry + 1] = state[_FLUSHED] + start + 1, (state[_END] - start) // args[_WORDS]
        lists[entry + 2] = state[_BOUNDED]
        if args[_WORDS] > 1:
            _invert_marks(items, start, state[_END])


@inline
def _open(last: bool, candidates: int, args: Integers, data: Integers) -> None:
    """Clear as much of the hash table as a list could need, and for the whole hand the window."""
    state, targets, slots = part_of(data, STATE), part_of(data, TARGETS), 4
    while slots < min(candidates, args[_MOST_SLOTS]) and not (last and args[_WORDS] == 1):
        slots *= 2
    for slot in range(slots):
        part_of(data, SLOTS)[slot] = 0
    for place in range(targets[args[_TARGETS] - 1] - targets[0] + 1 if last else 0):
        part_of(data, WINDOW)[place] = 0
    state[_MASK], state[_FILLED], state[_BOUNDED] = slots - 1, 0, 0
    state[_BELOW], state[_ABOVE] = NO_NUMBER, -NO_NUMBER - 1


@inline
def _item(entry: int, k: int, args: Integers, data: Integers) -> int:
    """Where a list's kth item is."""
    return int(part_of(data, LISTS)[entry] - 1 - part_of(data, STATE)[_FLUSHED] + k * args[_WORDS])


@inline
def _join(part: int, last: bool, at: int, args: Integers, data: Integers) -> None:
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
            card, shift = part_of(data, HANDS)[at + lowest_bit(chosen)], 10
            while shift <= card:
                shift *= 10
            left, number = left ^ (chosen & -chosen), min(number * shift + card, BOUND + 1)
        if left == 0:
            _offer(number, -1 if number > BOUND else 1, 1 if number == 1 else scramble(number, 0), last, args, data)


@inline
def _combine(first: int, second: int, last: bool, args: Integers, data: Integers) -> None:
    """Offer each step between two lists, in both orders."""
    items, lists, marked = part_of(data, ITEMS), part_of(data, LISTS), args[_WORDS] > 1
    for way in range(2 * (ROOT + 1)):
        operation, swapped = way >> 1, way & 1
        if args[_OPERATIONS] >> operation & 1 == 0 or (swapped and operation in (ADD, MULTIPLY)):
            continue
        for k in range(lists[first + 1]):
            own, others = _item(first, k, args, data), _item(second, 0, args, data)
            if last and args[_WHOLE] and operation <= DIVIDE and not marked:
                _note_steps(operation, swapped, items[own] >> 32, others, lists[second + 1], args, data)
                continue
            for n in range(lists[second + 1]):
                other = others + n * args[_WORDS]
                i, j = (other, own) if swapped else (own, other)
                top, bottom = step(
                    operation, items[i] >> 32, items[i] & 0xFFFFFFFF, items[j] >> 32, items[j] & 0xFFFFFFFF
                )
                top, bottom = reduce(top, bottom, last or args[_WHOLE] != 0)
                if bottom < 0 or (bottom and top >= args[_LEAST]):
                    mark = mark_of(operation, items[i + 1], items[j + 1], items[j + 2]) if marked else 0
                    _offer(top, bottom, mark, last, args, data)


@inline
def _note_steps(operation: int, swapped: int, own: int, start: int, count: int, args: Integers, data: Integers) -> None:
    """The last step on whole numbers, a vector at a time. Few results are new, and only those are looked at."""
    state = part_of(data, STATE)
    for at in range(start, start + count, LANES):
        other = load(part_of(data, ITEMS), at) >> 32
        a, b = (other, splat(own, np.int64)) if swapped else (splat(own, np.int64), other)
        result = a + b if operation == ADD else a - b if operation == SUBTRACT else a * b
        if operation == DIVIDE:
            quotient = divide(cast(a, np.int32), cast(where(b == 0, 1, b), np.int32))
            exact = cast(quotient * cast(b, np.int32) - cast(a, np.int32), np.int64) == 0
            result = where(exact & (b != 0), cast(quotient, np.int64), NO_NUMBER)
        least, most = max(state[_BELOW] + 1, args[_LEAST], -BOUND), min(state[_ABOVE] - 1, BOUND)
        news = mask_bits((result >= least) & (result <= most) & (lane_numbers(np.int64) < start + count - at))
        while news:
            _offer(lane_of(result, lowest_bit(news)), 1, 0, True, args, data)
            news &= news - 1


@inline
def _offer(top: int, bottom: int, mark: int, last: bool, args: Integers, data: Integers) -> None:
    """Take in a number that has been made, unless it is known."""
    state, targets, items = part_of(data, STATE), part_of(data, TARGETS), part_of(data, ITEMS)
    marked = args[_WORDS] > 1
    if bottom < 0:
        state[_BOUNDED] |= not last  # a last step that passes the bound makes no target
    elif not last:
        if state[_END] + args[_WORDS] + LANES > args[_ROOM]:
            state[_BOUNDED] = 1
        elif _is_new(mark + 1 if marked else top << 32 | bottom, data):
            items[state[_END] + 1], items[state[_END]] = mark, top << 32 | bottom
            state[_END] += args[_WORDS]
    elif bottom == 1 and top < targets[0]:
        state[_BELOW] = max(state[_BELOW], top)
    elif bottom == 1 and top > targets[args[_TARGETS] - 1]:
        state[_ABOVE] = min(state[_ABOVE], top)
    elif bottom == 1 and (not marked or _is_new(mark + 1, data)):
        part_of(data, WINDOW)[top - targets[0]] += 1


@inline
def _is_new(key: int, data: Integers) -> bool:
    state, slots = part_of(data, STATE), part_of(data, SLOTS)
    slot = ((key ^ key >> 32) * 0x2545F4914F6CDD1D >> 32) & state[_MASK]
    while slots[slot] and slots[slot] != key:
        slot = (slot + 1) & state[_MASK]
    if slots[slot] or 8 * state[_FILLED] > 7 * state[_MASK]:
        state[_BOUNDED] |= slots[slot] == 0
        return False
    slots[slot], state[_FILLED] = key, state[_FILLED] + 1
    return True


@inline
def _invert_marks(items: Integers, start: int, stop: int) -> None:
    """Invert the product of them all, and peel each one's inverse off that."""
    product = 1
    for item in range(start, stop, 3):
        items[item + 2], product = product, times(product, items[item + 1] or 1)
    product = inverse(product)
    for item in range(stop - 3, start - 1, -3):
        items[item + 2], product = times(product, items[item + 2]), times(product, items[item + 1] or 1)


@inline
def _write_answers(row: int, args: Integers, data: Integers) -> None:
    state, targets, window = part_of(data, STATE), part_of(data, TARGETS), part_of(data, WINDOW)
    answers, at, reached = as_scalars(part_of(data, ANSWERS), np.int32), row * (args[_TARGETS] + 2), 0
    below, above, span = state[_BELOW], -1, targets[args[_TARGETS] - 1] - targets[0] + 1
    for column in range(args[_TARGETS]):
        target = targets[column]
        while above < target - targets[0]:  # the place in the window of the first number made from the target up
            below, above = above + targets[0] if above >= 0 else below, above + 1
            while above < span and window[above] == 0:
                above += 1
        upper = above + targets[0] if above < span else state[_ABOVE]
        nearest = upper if upper <= BOUND and (below == NO_NUMBER or upper - target < target - below) else below
        answers[at + column] = window[target - targets[0]] if args[_WORDS] > 1 else nearest
        reached += nearest == target
    answers[at + args[_TARGETS]], answers[at + args[_TARGETS] + 1] = reached, state[_BOUNDED]
