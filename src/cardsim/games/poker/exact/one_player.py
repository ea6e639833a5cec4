"""Enumerate two hold'em ranges board by board, where the questions see the pot, the board and one player's cards.

`CompareEachCombo` sums over the opponent's range. So a deal is one combo, one board and one of three outcomes.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from cardsim.games.poker.aspects import Distinctions
from cardsim.games.poker.exact.boards import BOARD_SECONDS, Boards
from cardsim.games.poker.exact.by_deals import count_choices, find_piles, symmetry_of_questions
from cardsim.games.poker.exact.combos import (
    KIND_SECONDS,
    PAIR_SECONDS,
    Combos,
    check_total_weights,
    fields_by_kinds,
    find_clashes,
    ranges_of,
)
from cardsim.games.poker.exact.enumeration import EnumeratedValues, TableEnumeration
from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.kernels.exact.declarations import CLASH, IMAGE, CompareEachCombo
from cardsim.games.poker.notation.cards import card_set
from cardsim.games.poker.ranges.subsets import Array
from cardsim.games.poker.table import Table
from cardsim.model.program import BLOCK_DEALS, BLOCK_VECTORS, LANES
from cardsim.query.compiling.graph import Graph, digit_ranges
from cardsim.query.game import NotEnumerableError

_MOST_SUMS = 2**16
"""A span is cut short if it would have more sums than this, which would not fit the processor's cache."""
_COMBO_SECONDS = 1e-9
"""Roughly the time to add up one combo's results on one board."""
_DEAL_SECONDS = 2e-9
"""Roughly the time to write one deal and ask the questions."""


def enumerate_for_one_player(
    table: Table, distinctions: Distinctions, seat: int, clash_free_share: float
) -> TableEnumeration:
    """Every board and every combo of the player in a seat, or `NotEnumerableError`."""
    ranges = ranges_of(table)
    check_total_weights(ranges)
    own, other = ranges[seat], ranges[1 - seat]
    boards = Boards.of(table, ranges, table.removed)
    ways, hand_slots = boards.symmetry.ways, [slot for slot in table.hands[seat] if isinstance(slot, int)]
    board_slots = [slot for slot in table.board if isinstance(slot, int)]
    sees_board = distinctions.sees_board and bool(board_slots)
    is_light = max(own.whole_weights) * ways < 2**31 and own.total_weight * other.total_weight * ways < 2**63
    sees_hand = distinctions.sees_hand(seat) or not (sees_board and is_light)
    piles = [pile for pile in find_piles(table, distinctions) if pile[0] in board_slots]
    if len(piles) > 1 and not sees_board:
        raise NotEnumerableError("the questions see streets, but no board")
    orders = _orders(board_slots, piles)
    names_suits = symmetry_of_questions(table, distinctions).ways < ways
    images = boards.symmetry.exchanges if sees_board and names_suits else []

    sums = 3 * (len(own.hands) if sees_hand else 1)
    span = min(max(2 ** int(math.log2(_MOST_SUMS / sums)), LANES), BLOCK_DEALS) if sees_board else BLOCK_DEALS
    board_vectors, arrangements = span // LANES if sees_board else 1, len(orders) * max(len(images), 1)
    blocks_per_span = math.ceil(board_vectors * sums * arrangements / BLOCK_VECTORS)
    board_seconds = BOARD_SECONDS + len(own.hands) * (_COMBO_SECONDS + min(len(other.hands), 400) * PAIR_SECONDS)
    board_seconds += (len(own.hands) + len(other.hands)) * KIND_SECONDS
    board_seconds += blocks_per_span * BLOCK_DEALS / span * _DEAL_SECONDS

    def build(graph: Graph) -> EnumeratedValues:
        combos = [_dealt_card_first(Combos.of_range(own), card_set(table.hands[seat])), Combos.of_range(other)]
        clashing, others = find_clashes(combos[0].hands, combos[1].hands)
        most_weight = (max(own.whole_weights) if sees_hand else own.total_weight) * other.total_weight
        compared = graph.call(
            CompareEachCombo,
            **boards.add_to(graph, span=span, blocks_per_span=blocks_per_span, lists_again=False),
            **fields_by_kinds(combos),
            own_seat=seat,
            sees_hand=sees_hand,
            sees_board=sees_board,
            blocks_per_span=blocks_per_span,
            clash_ends=np.bincount(clashing, minlength=len(own.hands)).cumsum().tobytes(),
            clashes=CLASH.pack(own=clashing, other=len(own.hands) + others),
            orbits=_orbits(combos[0].hands, boards.symmetry).tobytes(),
            orders=orders,
            images=_image_table(images or [(0, 1, 2, 3)], boards.symmetry),
            image_count=len(images),
            hand=[(0, 51)] * len(hand_slots),
            board=[(0, 51)] * len(board_slots),
            winners=[(0, 2)] * 2,
            weight_digits=digit_ranges(most_weight * (1 if images else ways) * (1 if sees_board else BLOCK_DEALS)),
            board_vectors=1,
            board_cards=board_vectors * (len(board_slots) + 1) * LANES,
            kind_sums=2 * LANES * len(own.hands),
            sums=board_vectors * sums * LANES,
            orbit_sums=4 * len(own.hands),
        )
        cards = dict(zip([*hand_slots, *board_slots], [*compared.hand, *compared.board], strict=True))
        return EnumeratedValues(cards, compared.winners, compared.weight_digits)

    positions = boards.numbers // span * blocks_per_span * BLOCK_DEALS
    return TableEnumeration(
        identity=("one player", seat, boards.symmetry, sees_hand, sees_board, piles, len(images), span),
        positions=positions,
        position_seconds=board_seconds * boards.numbers / positions / 2,
        outcomes=count_choices(table, distinctions) * clash_free_share,
        seconds=boards.filled_lanes * board_seconds,
        build=build,
    )


def _orders(slots: Sequence[int], piles: Sequence[Sequence[int]]) -> list[int]:
    """`CompareEachCombo.orders`: each way to divide the dealt cards among the piles, whatever their order in a pile."""
    neighbours = [(slots.index(a), slots.index(b)) for pile in piles for a, b in itertools.pairwise(pile)]
    orders = (one for one in itertools.permutations(range(len(slots))) if all(one[a] < one[b] for a, b in neighbours))
    return [sum(card << 3 * place for place, card in enumerate(order)) for order in orders]


def _image_table(images: Sequence[Sequence[int]], symmetry: Symmetry) -> bytes:
    """`CompareEachCombo.images`, for some exchanges of suits."""
    pairs = [(a, b) for a, b in itertools.combinations(range(4), 2) if symmetry.classes[a] == symmetry.classes[b]]
    return IMAGE.pack(
        suits=[sum(new << 2 * suit for suit, new in enumerate(image)) for image in images],
        inversions=[sum(1 << 4 * a + b for a, b in pairs if image[a] > image[b]) for image in images],
    )


def _orbits(combos: Array, symmetry: Symmetry) -> Array:
    """For each combo, the place of the first one that an exchange of interchangeable suits can turn it into."""
    suits, cards = np.array(symmetry.exchanges), (combos & 255, combos >> 8)
    least_images = sum(1 << (card & ~3 | suits[:, card & 3]) for card in cards).min(axis=0)  # type: ignore[union-attr]
    _, firsts, orbit_of = np.unique(least_images, return_index=True, return_inverse=True)
    return np.asarray(firsts[orbit_of], np.int64)


def _dealt_card_first(combos: Combos, known: int) -> Combos:
    """If a player has one known card, make it the second of each combo."""
    high, low = combos.hands & 255, combos.hands >> 8
    return combos._replace(hands=np.where(known >> high & 1, low | high << 8, combos.hands))
