"""Work out the orderings behind top percentages, and write them into the package: `make orderings`.

Each class of starting hands is played to a showdown against three random hands.
"""

import itertools
import sys
from pathlib import Path

import cardsim
from cardsim.games.poker.variants import VARIANTS

FOLDER = Path(cardsim.__file__).parent / "games" / "poker" / "ranges" / "orderings"
CARDS_AND_TRIALS = {
    "holdem": (2, 1e8),
    "short_deck": (2, 3e7),
    "short_deck_trips_beat_straight": (2, 3e7),
    "omaha": (4, 1e5),
    "omaha_hi_lo": (4, 1e5),
    "stud": (3, 1e6),
    "stud_hi_lo": (3, 1e6),
    "razz": (3, 1e6),
}


def classes(variant: str, cards: int) -> list[str]:
    """One hand from each class of starting hands. The hands of a class differ only by a permutation of the suits."""
    values = range(14, VARIANTS[variant].lowest_value - 1, -1)
    found: dict[object, str] = {}
    for hand in itertools.combinations([cardsim.Card(value, suit) for value in values for suit in cardsim.Suit], cards):
        suits = sorted(tuple(card.value for card in hand if card.suit == suit) for suit in cardsim.Suit)
        found.setdefault(tuple(suits), "".join(f"{card:T}" for card in hand))
    return list(found.values())


def write_ordering(variant: str) -> None:
    """Write a variant's file. It has a line for each class, from the best: a hand, and its equity in millionths."""
    cards, trials = CARDS_AND_TRIALS[variant]
    scenario = {"game": "poker", "variant": variant, "players": ["${own}", *["random"] * 3], "method": "sample"}
    scenario |= {"trials": trials, "sweep": {"own": classes(variant, cards)}}
    rows = cardsim.run({"seed": 1, "scenarios": [scenario]}).equity.query("player == 1")
    lines = [f"{row.own} {round(row.equity * 1e6)}\n" for row in rows.sort_values("equity")[::-1].itertuples()]
    (FOLDER / f"{variant}.txt").write_text("".join(lines))
    print(f"{variant}: {len(lines):,} classes, standard errors up to {rows['stderr'].max():.3%}")


if __name__ == "__main__":
    for name in sys.argv[1:] or CARDS_AND_TRIALS:
        write_ordering(name)
