"""Solve hands as `solving` does, but with quicker loops, for `+ - * /` on whole numbers.

`whole_lists` builds the parts' lists. `last_steps` then fills the window, but sees nothing outside it. So a hand that
does not come near the least target, or near the greatest, has its last step done again by `solving`.
"""

from cardsim.games.arithmetic.kernels.declarations import SolveWholeHands
from cardsim.games.arithmetic.kernels.last_steps import mark_products, mark_sums, mark_values, merge_window_bits
from cardsim.games.arithmetic.kernels.solving import (
    build_list,
    is_canonical,
    item_offset,
    pairs_of,
    register_list,
    solve_each_hand,
    start_list,
)
from cardsim.games.arithmetic.kernels.whole_lists import add_results, index_list
from cardsim.jit.kernel import Block, inline


def solve_whole_hands(call: SolveWholeHands, block: Block) -> None:
    """Solve hands whose steps are whole, with no powers or roots, and count no solutions."""
    solve_each_hand(call, block, _build)


@inline
def _build(part: int, is_whole_hand: bool, repeats: int, at: int, call: SolveWholeHands) -> None:
    if not is_whole_hand:
        _build_indexed_list(part, repeats, at, call)
    elif not _fill_window_quickly(repeats, at, call):
        build_list(part, True, repeats, at, call)


@inline
def _build_indexed_list(part: int, repeats: int, at: int, call: SolveWholeHands) -> None:
    state, start = call.state[0], call.state[0].end
    start_list(part, False, 2 * pairs_of(part, repeats, call), at, call)
    for side in range(1, part):
        if side & ~part == 0 and is_canonical(side, repeats):
            first, second = call.parts[side], call.parts[part ^ side]
            state.bounded |= call.lists[first].bounded
            if first <= second:
                add_results(_items_of(first, call), _items_of(second, call), call)
    register_list(part, start, index_list(start, call), call)


@inline
def _fill_window_quickly(repeats: int, at: int, call: SolveWholeHands) -> bool:
    """Mark what the whole hand makes within the window. Return whether that settles the nearest to every target."""
    state, parts, whole = call.state[0], call.parts, (1 << call.hand_size) - 1
    start_list(whole, True, 0, at, call)
    for side in range(1, whole):
        if is_canonical(side, repeats):
            first, second = parts[side], parts[whole ^ side]
            state.bounded |= call.lists[first].bounded
            if call.may_leave_cards:
                mark_values(_items_of(first, call), call)
            if first <= second:
                mark_sums(_items_of(first, call), _items_of(second, call), call)
    merge_window_bits(call)
    low = max(call.window_start, call.least_step)
    for side in range(1, whole):
        first, second = parts[side], parts[whole ^ side]
        if is_canonical(side, repeats) and first <= second:
            low = mark_products(_items_of(first, call), _items_of(second, call), low, call)
    # A number within the margin's width of each end target is nearer to every target than any beyond the window.
    near_least = near_greatest = 0
    for place in range(2 * (call.targets[0] - call.window_start) + 1):
        near_least |= call.window[place]
        near_greatest |= call.window[call.window_size - 1 - place]
    return near_least != 0 and near_greatest != 0


@inline
def _items_of(entry: int, call: SolveWholeHands) -> tuple[int, int]:
    """The offsets in `call.items` at which a list starts and stops."""
    return item_offset(entry, 0, call), item_offset(entry, call.lists[entry].size, call)
