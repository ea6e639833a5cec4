"""Rank arrays of hands with the kernels that rank dealt ones."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from cardsim.games.poker.arrays import Numbers
from cardsim.games.poker.variants import HOLDEM, Variant
from cardsim.lanes.block import BLOCK_RECORD
from cardsim.lanes.cache import kernel_address
from cardsim.lanes.hosting import KERNEL
from cardsim.model.cards import Card
from cardsim.model.errors import InputError, plural
from cardsim.model.program import LANES

_KERNELS = "cardsim.games.poker.kernels"
_HANDS_AT_ONCE = 1 << 14
"""More would spread the cost of NumPy's calls, but push the rows out of the second-level cache."""
_ALIGNMENT = 128
_NO_KNOWN_CARDS = [0] * 4

_Rows: TypeAlias = npt.NDArray[np.int16]


class Strengths(NamedTuple):
    """For each hand, numbers that are greater for a better one."""

    strength: npt.NDArray[np.int32]
    ranking: npt.NDArray[np.int8]
    """Its place among the variant's rankings."""
    low: npt.NDArray[np.int16] | None
    """In a split game; 0 for no low."""


def rank_hands(hands: Numbers, boards: Numbers, variant: Variant) -> Strengths:
    """Rank each hand with its board, which may have no cards. One hand, or one board, serves for all rows."""
    if len(hands) != len(boards) and 1 not in (len(hands), len(boards)):
        raise InputError(
            f"there are {plural(len(hands), 'hand')} and {plural(len(boards), 'board')}: "
            "give one board, or one for each hand"
        )
    count, own = len(boards) if len(hands) == 1 else len(hands), hands.shape[1]
    found = Strengths(
        np.empty(count, np.int32), np.empty(count, np.int8), np.empty(count, np.int16) if variant.split else None
    )
    if not count:
        return found
    _check_size(own, boards.shape[1], variant)
    parts = [np.broadcast_to(part, (count, part.shape[1])) for part in (hands, boards)]
    ranker = _Ranker(variant, own + boards.shape[1], min(count, _HANDS_AT_ONCE))
    for start in range(0, count, _HANDS_AT_ONCE):
        ranker.rank([part[start : start + _HANDS_AT_ONCE] for part in parts], found, start)
    return found


def _check_size(own: int, shared: int, variant: Variant) -> None:
    omaha, most = variant.hand == "two and three", 9 if variant == HOLDEM else variant.hole + variant.board
    least = variant.hole + 3 if omaha else 5
    given = plural(own, "card") + (f" and a board of {shared}" if shared else "")
    if omaha and (not least <= own + shared <= most or (shared and own != variant.hole)):
        raise InputError(f"{variant.title} takes {variant.hole} hole cards and then a board of 3 to 5, not {given}")
    if not least <= own + shared <= most:
        raise InputError(f"{variant.title} ranks {f'{least} to ' * (least < most)}{most} cards, not {given}")


class _Ranker:
    """The rows that the kernels work in."""

    def __init__(self, variant: Variant, cards: int, hands: int) -> None:
        self._variant, self._block = variant, np.zeros((), BLOCK_RECORD)
        self._cards, self._empty, self._suits = (_aligned_rows(rows, hands) for rows in (cards, 4, 4))
        self._out, self._apart = _aligned_rows(3, hands), _aligned_rows(8, hands)

    def rank(self, parts: Sequence[Numbers], found: Strengths, start: int) -> None:
        variant, count, size = self._variant, len(parts[0]), len(self._cards)
        self._block["vectors"] = -(-count // LANES)
        cards, own = self._cards[:, :count], parts[0].shape[1]
        cards[:own], cards[own:] = parts[0].T, parts[1].T
        cards[:] = 4 * cards - 51 * (cards // 13)  # from 13 * suit + rank to 4 * rank + suit
        self._call("sets:add_cards", self._suits, [*self._empty, *self._cards], [size])
        self._check_cards(parts, start)

        if variant.hand == "two and three":
            for suits, part in zip(np.split(self._apart, 2), np.split(self._cards, [variant.hole]), strict=True):
                self._call("sets:add_cards", suits, [*self._empty, *part], [len(part)])
            self._call("omaha:rank_omaha", self._out, [*self._apart], 2 * _NO_KNOWN_CARDS)
        elif variant.hand == "ace to five":
            self._call("ranking:rank_ace_to_five", self._out, [*self._suits], _NO_KNOWN_CARDS)
        else:
            self._call("ranking:rank_hand", self._out, [*self._suits], [*_NO_KNOWN_CARDS, size, *variant.rules])
        self._call("pots:classify", self._out[2:], [self._out[0]], [])
        (first, second, ranking), here = self._out[:3, :count], slice(start, start + count)
        # The second value has 13 bits. The first is signed, and in lowball the least is the best.
        strength = (first.astype(np.int32) + 2**15) << 13 | second
        found.strength[here] = 2**29 - 1 - strength if variant.lowball else strength
        found.ranking[here] = 8 - ranking if variant.lowball else ranking

        if found.low is not None:
            if variant.hand == "two and three":
                self._call("omaha:rank_omaha_low", self._out, [*self._apart], 2 * _NO_KNOWN_CARDS)
            else:
                self._call("ranking:rank_eight_or_better", self._out, [*self._suits], _NO_KNOWN_CARDS)
            found.low[here] = self._out[0, :count]

    def _check_cards(self, parts: Sequence[Numbers], start: int) -> None:
        """A set with fewer cards than went into it had one of them twice."""
        suits, variant = self._suits[:, : len(parts[0])].view(np.uint16), self._variant
        faulty = np.bitwise_count(suits).sum(axis=0, dtype=np.uint8) != len(self._cards)
        if variant.stripped:
            faulty |= (suits & (1 << variant.lowest_value - 2) - 1).any(axis=0)
        if faulty.any():
            row = int(faulty.argmax())
            cards = [Card.from_number(number) for part in parts for number in part[row]]
            card = next(card for card in cards if cards.count(card) > 1 or card in variant.stripped)
            fault = f", which {variant.title} leaves out" if card in variant.stripped else " twice"
            written = " ".join(f"{card:T}" for card in cards)
            raise InputError(f"row {start + row}: '{written}' has the {card.name}{fault}")

    def _call(self, kernel: str, out: _Rows, rows: Sequence[_Rows], args: Sequence[int]) -> None:
        lists = [[row.ctypes.data for row in out], [row.ctypes.data for row in rows], args]
        arrays = [np.array(values, np.int64) for values in lists]
        call = KERNEL(kernel_address(f"{_KERNELS}.{kernel}"))
        call(*(array.ctypes.data for array in arrays), None, self._block.ctypes.data)


def _aligned_rows(count: int, lanes: int) -> _Rows:
    length = -(-lanes // _ALIGNMENT) * _ALIGNMENT
    memory = np.zeros(count * length + _ALIGNMENT, np.int16)
    start = -memory.ctypes.data % _ALIGNMENT // memory.itemsize
    return memory[start : start + count * length].reshape(count, length)
