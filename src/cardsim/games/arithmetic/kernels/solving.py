"""Solve hands for every target at once, by dynamic programming over sub-hands.

A *part* is a sub-hand, given as a bit mask over the hand's cards. For each hand:

1. For each part, build the list of all the values that its cards make, by combining the lists of each two smaller parts
   that it splits into. The lists are cached by the part's index, so later hands reuse them.
2. Do the same for the whole hand, but keep no list: only count the results that fall in the *window* that covers the
   targets, and remember the nearest result on either side of it.
3. Write the hand's row of answers from the window.

An item of a list is one word, with the numerator in its high half and the denominator in its low half. When solutions
are counted, an item stands for a formula and has two more words: its hash (see `solver/formulas.py`), and the modular
inverse of that hash, which makes a division cheap.
"""

from collections.abc import Callable
from typing import Any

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
    hash_of_step,
    inverse_mod,
    multiply_mod,
    reduce,
    scramble,
    step,
)
from cardsim.jit.intrinsics import (
    cast,
    divide,
    either,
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
    """Solve hands under any rules."""
    solve_each_hand(call, block, build_list)


@inline
def solve_each_hand(call: Any, block: Block, build: Callable[[int, bool, int, int, Any], None]) -> None:
    """For each hand, `build` the list of each part that is not known yet, and then write the answers.

    A hand that runs out of room is solved again with the cache empty. So its answers do not depend on the hands that
    came before, and the rows can be divided among workers in any way.
    """
    cards, state, row = call.hand_size, call.state[0], block.start
    while row < block.stop:
        at, repeats, whole = row * cards, 0, (1 << cards) - 1
        if 2 * state.end > call.item_room:  # the cache is half full, so throw all its lists away
            state.discarded, state.end = state.discarded + state.end + 1, 0  # an empty list may start at the very end
        had_all_the_room = state.end == 0
        for card in range(cards - 1):  # `repeats` gets a bit for each card that equals the next one
            repeats |= (call.hand_cards[at + card] == call.hand_cards[at + card + 1]) << card
        for part in range(1, whole + 1):
            call.parts[part] = _index_of_part(part, at, call)
            if is_canonical(part, repeats) and (part == whole or call.lists[call.parts[part]].start <= state.discarded):
                build(part, part == whole, repeats, at, call)
        if had_all_the_room or state.end + call.item_words + LANES <= call.item_room:
            _write_answers(row - block.start, call)
            row += 1


@inline
def _index_of_part(part: int, at: int, call: SolveHands) -> int:
    """The index of a part among the hands of all sizes. `at` is where the hand starts in the tables of cards."""
    index, size = call.first_indices[popcount(part)], 0
    while part:
        index += call.terms[size][call.hand_places[at + lowest_bit(part)]]
        size, part = size + 1, part & (part - 1)
    return int(index)


@inline
def is_canonical(part: int, repeats: int) -> bool:
    """Whether a part takes equal cards from the left. Of all the parts with the same values, only one does."""
    # It fails to do so where it skips a card but takes the next, and the two are equal.
    return part >> 1 & ~part & repeats == 0


@inline
def build_list(part: int, is_whole_hand: bool, repeats: int, at: int, call: SolveHands) -> None:
    """Build the list of a part's values. For the whole hand, fill the window instead.

    `side` and `part ^ side` split the part.
    """
    state, parts, lists, items = call.state[0], call.parts, call.lists, call.items
    start = state.end
    start_list(part, is_whole_hand, 2 * pairs_of(part, repeats, call) * (1 + popcount(call.operations)), at, call)
    for side in range(1, part):
        if side & ~part or not is_canonical(side, repeats):
            continue
        first, second = parts[side], parts[part ^ side]
        state.bounded |= lists[first].bounded
        # If an answer may leave cards out, whatever a part makes is also made by the hand.
        for k in range(lists[first].size if is_whole_hand and call.may_leave_cards else 0):
            item = item_offset(first, k, call)
            _record(items[item] >> 32, items[item] & 0xFFFFFFFF, items[item + 1], is_whole_hand, call)
        if first <= second:
            _combine(first, second, is_whole_hand, call)
    if not is_whole_hand:
        register_list(part, start, (state.end - start) // call.item_words, call)
        if call.item_words > 1:
            _invert_hashes(items, start, state.end)


@inline
def pairs_of(part: int, repeats: int, call: SolveHands) -> int:
    """Roughly how many pairs of items the ways to split a part give, in either order."""
    pairs = 0
    for side in range(1, part):
        if side & ~part == 0 and is_canonical(side, repeats):
            pairs += (1 + call.lists[call.parts[side]].size) * (1 + call.lists[call.parts[part ^ side]].size)
    return pairs


@inline
def start_list(part: int, is_whole_hand: bool, results: int, at: int, call: SolveHands) -> None:
    """Clear enough of the hash table for that many results, and record the numbers that the part makes with no step.

    For the whole hand, also clear the window.
    """
    state, slots, joins = call.state[0], 4, call.operations >> CONCATENATE
    candidates = 1 + (joins << 2 * popcount(part)) + results
    while slots < min(candidates, call.slot_room) and not (is_whole_hand and call.item_words == 1):
        slots *= 2
    for slot in range(slots):
        call.slots[slot] = 0
    for place in range(call.window_size if is_whole_hand else 0):
        call.window[place] = 0
    state.mask, state.filled, state.bounded = slots - 1, 0, 0
    state.below, state.above = NO_NUMBER, -NO_NUMBER - 1
    if popcount(part) == 1 or joins:
        _concatenate(part, is_whole_hand, at, call)


@inline
def register_list(part: int, start: int, size: int, call: SolveHands) -> None:
    """Note where the list that has just been built lies, so that later parts find it."""
    state, entry = call.state[0], call.lists[call.parts[part]]
    entry.start, entry.size, entry.bounded = state.discarded + start + 1, size, state.bounded


@inline
def item_offset(entry: int, k: int, call: SolveHands) -> int:
    """The offset in `call.items` of item `k` of a list."""
    return int(call.lists[entry].start - 1 - call.state[0].discarded + k * call.item_words)


@inline
def _concatenate(part: int, is_whole_hand: bool, at: int, call: SolveHands) -> None:
    """Record the number that a part's cards make side by side, in each of their orders.

    An order is a number in the factorial number system, whose digits each choose one of the remaining cards.
    """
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
            _record(number, -1 if number > BOUND else 1, 1 if number == 1 else scramble(number, 0), is_whole_hand, call)


@inline
def _combine(first: int, second: int, is_whole_hand: bool, call: SolveHands) -> None:
    """Record the result of each operation on each pair of items from two lists, in both orders."""
    items, lists, counting = call.items, call.lists, call.item_words > 1
    for way in range(2 * (ROOT + 1)):
        operation, swapped = way >> 1, way & 1
        if call.operations >> operation & 1 == 0 or (swapped and operation in (ADD, MULTIPLY)):
            continue
        for k in range(lists[first].size):
            own, others = item_offset(first, k, call), item_offset(second, 0, call)
            if is_whole_hand and call.whole_steps and operation <= DIVIDE and not counting:
                _record_last_steps(operation, swapped, items[own] >> 32, others, lists[second].size, call)
                continue
            for n in range(lists[second].size):
                other = others + n * call.item_words
                i, j = (other, own) if swapped else (own, other)
                numerator, denominator = step(
                    operation, items[i] >> 32, items[i] & 0xFFFFFFFF, items[j] >> 32, items[j] & 0xFFFFFFFF
                )
                numerator, denominator = reduce(numerator, denominator, is_whole_hand or call.whole_steps != 0)
                if denominator < 0 or (denominator and numerator >= call.least_step):
                    formula_hash = hash_of_step(operation, items[i + 1], items[j + 1], items[j + 2]) if counting else 0
                    _record(numerator, denominator, formula_hash, is_whole_hand, call)


@inline
def _record_last_steps(operation: int, swapped: int, own: int, start: int, count: int, call: SolveHands) -> None:
    """A vectorised `_combine` for the last step on whole numbers: one number against a whole list.

    Only the few results that lie between the nearest numbers found on either side of the window are recorded.
    """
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
        candidates_left = mask_bits(
            (result >= least) & (result <= most) & (lane_numbers(np.int64) < start + count - at)
        )
        while candidates_left:
            _record(lane_of(result, lowest_bit(candidates_left)), 1, 0, True, call)
            candidates_left &= candidates_left - 1


@inline
def _record(numerator: int, denominator: int, formula_hash: int, is_whole_hand: bool, call: SolveHands) -> None:
    """Add a result to the list that is being built, unless it is there. For the whole hand, count it in the window."""
    state, items = call.state[0], call.items
    counting = call.item_words > 1
    if denominator < 0:
        state.bounded |= not is_whole_hand  # a last step that passes the bound makes no target
    elif not is_whole_hand:
        if state.end + call.item_words + LANES > call.item_room:
            state.bounded = 1
        elif _is_new(formula_hash + 1 if counting else numerator << 32 | denominator, call):
            items[state.end + 1], items[state.end] = formula_hash, numerator << 32 | denominator
            state.end += call.item_words
    elif denominator == 1 and numerator < call.window_start:
        state.below = max(state.below, numerator)
    elif denominator == 1 and numerator >= call.window_start + call.window_size:
        state.above = min(state.above, numerator)
    elif denominator == 1 and (not counting or _is_new(formula_hash + 1, call)):
        call.window[numerator - call.window_start] += 1


@inline
def _is_new(key: int, call: SolveHands) -> bool:
    """Insert a key into the hash table, with linear probing. Return False if it was there, or if the table is full."""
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
def _invert_hashes(items: list[int], start: int, stop: int) -> None:
    """Store the modular inverse of each item's hash, by Montgomery's trick, which needs only one real inversion.

    The first pass stores the product of the hashes before each item. The second walks back from the inverse of the
    whole product, and takes one factor off at a time.
    """
    product = 1
    for item in range(start, stop, 3):
        items[item + 2], product = product, multiply_mod(product, items[item + 1] or 1)
    product = inverse_mod(product)
    for item in range(stop - 3, start - 1, -3):
        items[item + 2], product = multiply_mod(product, items[item + 2]), multiply_mod(product, items[item + 1] or 1)


@inline
def _write_answers(row: int, call: SolveHands) -> None:
    """Write a hand's row. Of two numbers that are equally near to a target, the lower is taken."""
    at, missed, below, above = row * call.row_length, 0, NO_NUMBER, NO_NUMBER
    for column in range(call.target_count):
        target = call.targets[column]
        made = call.window[target - call.window_start]
        answer = made if call.item_words > 1 else target
        if made == 0:
            missed += 1
            if call.item_words == 1:
                if target > above:
                    below, above = _made_on_either_side(target, call)
                is_nearer = (above <= BOUND) & ((below == NO_NUMBER) | (above - target < target - below))
                answer = either(is_nearer, above, below)
        call.answers[at + column] = answer
    call.answers[at + call.reachable_column] = call.target_count - missed
    call.answers[at + call.bounded_column] = call.state[0].bounded


@inline
def _made_on_either_side(target: int, call: SolveHands) -> tuple[int, int]:
    """The nearest numbers that the hand makes below a target and above it."""
    state, start = call.state[0], call.window_start
    down = up = target - start
    while down >= 0 and call.window[down] == 0:
        down -= 1
    while up < call.window_size and call.window[up] == 0:
        up += 1
    return (start + down if down >= 0 else state.below), (start + up if up < call.window_size else state.above)
