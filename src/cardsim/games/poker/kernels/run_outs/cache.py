"""Remember each deal's results. An enumeration meets one flop again with every turn and river."""

from cardsim.games.poker.kernels.run_outs.declarations import OverRunOuts
from cardsim.jit.intrinsics import scalars
from cardsim.jit.kernel import inline

_MIXER = 0x2545F4914F6CDD1D


@inline
def find_entry(call: OverRunOuts, lane: int) -> tuple[int, bool]:
    """Put a deal's packed sets in `key`. Return where its results go in the cache, and whether they are there already.

    The table uses linear probing, and is emptied when it is three quarters full. No board is empty, so 0 marks a gap.
    """
    sets, key, cache, words = len(call.sets) // 4, call.key, call.cache, call.entry_words
    _pack_in_order(call, lane, sets)
    mixed, slots = 0, 1 << call.slot_bits
    for k in range(sets):
        mixed = (mixed ^ key[k]) * _MIXER
        mixed ^= mixed >> 29
    home = slot = (mixed * _MIXER) >> 64 - call.slot_bits & slots - 1
    while cache[slot * words]:
        differs = 0
        for k in range(sets):
            differs |= cache[slot * words + k] ^ key[k]
        if not differs:
            return slot * words + sets, True
        slot = (slot + 1) & slots - 1
    cache[slots * words] += 1
    if 4 * cache[slots * words] > 3 * slots:
        for other in range(slots):
            cache[other * words] = 0
        slot, cache[slots * words] = home, 1
    for k in range(words):
        cache[slot * words + k] = key[k] if k < sets else 0
    return slot * words + sets, False


@inline
def _pack_in_order(call: OverRunOuts, lane: int, sets: int) -> None:
    """Sort interchangeable suits by a number that is made of their holdings, and pack the sets in that order."""
    key, classes = call.key, call.suit_classes
    for suit in range(4):
        number = 0
        for k in range(sets):
            number = number * 8209 + scalars(call.sets[4 * k + suit])[lane]
        key[sets + suit] = number << 2 | suit
    for first in range(3):
        for second in range(first + 1, 4):
            if classes[first] == classes[second]:
                a, b = key[sets + first], key[sets + second]
                key[sets + first], key[sets + second] = min(a, b), max(a, b)
    for k in range(sets):
        packed = 0
        for place in range(4):
            packed |= int(scalars(call.sets[4 * k + (key[sets + place] & 3)])[lane]) << 16 * place
        key[k] = packed
