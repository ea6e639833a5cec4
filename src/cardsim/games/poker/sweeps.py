"""The lists that a sweep may name. Each value comes with the number of hands or flops that it stands for."""

import collections
import functools
import itertools
import operator
from collections.abc import Mapping

from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.notation.cards import card_set, read_cards_and_unknowns, write_cards
from cardsim.games.poker.notation.players import as_text, is_hand, is_random, player_range
from cardsim.games.poker.scales import STARTING_HANDS, count_combos
from cardsim.games.poker.variants import HOLDEM, Variant, variant_of
from cardsim.model.cards import VALUE_LETTERS
from cardsim.query.game import ReadFile
from cardsim.text.entry import Entry
from cardsim.text.located import Text


def starting_hands(entries: Mapping[str, Entry], _: ReadFile) -> Mapping[str, int]:
    """The 169 starting hands, from the aces down; in short deck, 81."""
    variant = _variant(entries)
    if variant.hole != 2:
        raise entries["variant"].error(
            f"'starting_hands' lists hands of two cards, and {variant.title} deals {variant.hole}"
        )
    values = VALUE_LETTERS[variant.lowest_value - 2 :]
    return {hand: count_combos(hand) for hand in STARTING_HANDS.labels if hand[1] in values}


def all_flops(entries: Mapping[str, Entry], read_file: ReadFile) -> Mapping[str, int]:
    """One flop for each class of flops that differ only by an exchange of suits, with the size of the class.

    There are 1,755, or more if the players' hands and ranges or the dead cards treat some suits differently.
    """
    variant = _variant(entries)
    players, dead = (_unswept(entries[key]) if key in entries else [] for key in ("players", "dead"))
    hands = [[player] for player in players if is_hand(player, variant)]
    sets = [card_set(slot for text in texts for slot, _ in read_cards_and_unknowns(text)) for texts in (dead, *hands)]
    ranges = [
        player_range(player, variant, read_file)
        for player in players
        if not is_hand(player, variant) and not is_random(player, variant)
    ]
    return _flops(Symmetry.of(sets, ranges), functools.reduce(operator.or_, sets), variant.lowest_value)


@functools.lru_cache(maxsize=16)
def _flops(symmetry: Symmetry, removed: int, lowest_value: int) -> Mapping[str, int]:
    """Group the flops by the ranks that they have in each suit, ignoring the order of interchangeable suits."""
    classes = symmetry.classes
    flops: dict[object, list[tuple[int, ...]]] = collections.defaultdict(list)
    pack = [4 * rank + suit for rank in range(12, lowest_value - 3, -1) for suit in range(4)]
    for flop in itertools.combinations([card for card in pack if not removed >> card & 1], 3):
        suits = ((classes[suit], *(card // 4 for card in flop if card % 4 == suit)) for suit in range(4))
        flops[tuple(sorted(suits))].append(flop)
    return {write_cards(alike[0]): len(alike) for alike in flops.values()}


def _unswept(entry: Entry) -> list[Text]:
    """The texts of an entry, leaving out those that the sweep has yet to fill in."""
    texts = (as_text(item) for item in entry.items() if not item.blank)
    return [text for text in texts if "${" not in text.value]


def _variant(entries: Mapping[str, Entry]) -> Variant:
    """The scenario's variant. If the variant is itself swept, hold'em stands in for it."""
    is_swept = "variant" in entries and "${" in entries["variant"].text().value
    return HOLDEM if is_swept else variant_of(entries)
