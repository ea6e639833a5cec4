"""Deals from a narrowed pack, in which paired boards, counterfeits and split pots are common."""

from tests.oracles.poker import pack, read_cards
from tests.support import run_one

STREETS = {"flop": 3, "turn": 4, "river": 5}


def dead_cards(variant, ranks, suits="shdc"):
    """All the cards of a variant's pack but those of some ranks in some suits."""
    letters = ("..23456789TJQKA"[value] + suit for value, suit in pack(variant))
    return [card for card in letters if card[0] not in ranks or card[1] not in suits]


def deals_with(measures, count, variant, dead, players=2, **keys):
    """For each deal: the hands, the board, and the row with each measure, or its label, under its own text."""
    players = ["random"] * players if isinstance(players, int) else players
    keys = {"players": players, "average": {text: text for text in measures}} | keys
    kept = run_one(game="poker", variant=variant, dead=dead, trials=count, keep=count, **keys).deals("it")
    assert len(kept) == count
    for row in kept.to_dict("records"):
        hands = [read_cards(row[f"p{seat + 1}"]) for seat in range(len(keys["players"]))]
        labels = {name.removesuffix("_label"): label for name, label in row.items() if name.endswith("_label")}
        yield hands, read_cards(row.get("board", "")), row | labels
