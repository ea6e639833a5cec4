"""List the run-outs of many spots, for `cardsim.games.poker.spots`."""

import numpy as np

from cardsim.games.poker.kernels.exact.declarations import ListRunOuts
from cardsim.jit.intrinsics import cast, load, lowest_bit, popcount, scalars, splat, store
from cardsim.jit.kernel import Block, inline
from cardsim.model.program import LANES


def list_run_outs(call: ListRunOuts, block: Block) -> None:
    """Fill the block with runs. A *run* is the deals of one spot that differ only in the tabled cards."""
    lane, lanes, tabled = 0, block.vectors * LANES, len(call.combinations)
    while lane < lanes:
        position = block.first + lane
        spot = position // call.run_outs % call.spot_count  # lanes past the end are dead, but must still hold cards
        used, first, stop = _set_cards(call, spot, position % call.run_outs)
        run, constant = min(stop - first, lanes - lane), len(call.cards) - tabled
        for at in range(0, run, LANES):
            store(scalars(call.spot), lane + at, splat(spot, np.int16))
        for k in range(constant):
            row, card = scalars(call.cards[k]), splat(call.current_cards[k], np.int16)
            for at in range(0, run, LANES):
                store(row, lane + at, card)
        for k in range(tabled):
            row, places = scalars(call.cards[constant + k]), call.combinations[k]
            for at in range(0, run, LANES):
                # From a place in the pack to a card: step over each used card at or below it, from the lowest.
                cards, rest = load(places, first + at), used
                while rest:
                    cards += cast(cards >= lowest_bit(rest), np.int16)
                    rest &= rest - 1
                store(row, lane + at, cards)
        lane += run


@inline
def _set_cards(call: ListRunOuts, spot: int, run_out: int) -> tuple[int, int, int]:
    """Set all the current cards but the tabled ones.

    Returns the set of the cards that the tabled ones cannot be, and where in `combinations` the run starts and stops.
    """
    used, count = call.stripped, 0
    for holder in range(call.sets_per_spot):
        cards = call.spots[spot * call.sets_per_spot + holder]
        used |= cards
        while cards and holder < call.sets_per_spot - 1:
            call.current_cards[count] = lowest_bit(cards)
            cards, count = cards & (cards - 1), count + 1
    piles, later_choices, number, place = len(call.pile_cards), call.run_outs, 0, 0
    for pile in range(piles):
        later_choices //= call.pile_choices[pile]
        number, run_out = run_out // later_choices, run_out % later_choices
        is_last, place, held = pile == piles - 1, 52 - popcount(used), 0
        # Combinations are numbered by the combinatorial number system, which gives the highest card first.
        for left in range(call.pile_cards[pile], len(call.combinations) if is_last else 0, -1):
            place -= 1
            while call.binomials[64 * left + place] > number:
                place -= 1
            number -= call.binomials[64 * left + place]
            call.current_cards[count] = card = _card_at(place, used)
            held, count = held | 1 << card, count + 1
        if not is_last:  # the tabled cards lie below the others of the last pile, so they need not step over those
            used |= held
    return used, number, call.binomials[64 * len(call.combinations) + place]


@inline
def _card_at(place: int, used: int) -> int:
    """The card at a place in the pack, which lacks the used cards."""
    while used:
        place += place >= lowest_bit(used)
        used &= used - 1
    return place
