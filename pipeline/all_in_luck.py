"""How lucky has a player been in their all-in hands?

    python pipeline/all_in_luck.py [HANDS.csv] [--out FIGURE]

The file has a row for each hand, with these columns:

    time      when it was played
    hero      the player's cards
    villain   the opponent's cards. Further opponents are villain_2, villain_3 and so on, and may be empty
    board     the board when the money went in, which is empty before the flop
    paid      what the player put in
    pot       the pot that the player could win, after any rake. Side pots are not modelled
    won       what the player took from it

By default it reads all_in_hands.csv, whose hands were dealt at random for this example.
"""

import argparse
from pathlib import Path

import matplotlib.dates
import matplotlib.pyplot as plt
import pandas as pd

import cardsim

HANDS = Path(__file__).with_name("all_in_hands.csv")
NEEDED = ["time", "hero", "villain", "board", "paid", "pot", "won"]


def read_hands(path: Path) -> pd.DataFrame:
    """The hands in order of time. Each is labelled with its row in a spreadsheet, so that an error names that."""
    hands = pd.read_csv(path, dtype=str)
    if missing := [name for name in NEEDED if name not in hands]:
        raise ValueError(f"it has no column {', '.join(missing)}")
    hands.index += 2
    hands = hands.astype(dict.fromkeys(["paid", "pot", "won"], float)).assign(time=pd.to_datetime(hands["time"]))
    if hands.empty or hands[["time", "paid", "pot", "won"]].isna().any(axis=None):
        raise ValueError("it needs one hand or more, each with its time, paid, pot and won")
    return hands.sort_values("time", kind="stable")


def running_totals(hands: pd.DataFrame) -> pd.DataFrame:
    """After each hand: the net win, the expected one, their difference, and the standard deviation of that."""
    found = cardsim.equities(hands, players=["hero", *hands.filter(regex="^villain")])
    equity, win, tie = found["equity_1"], found["win_1"], found["tie_1"]
    # This takes the player's share of a split pot to be the same in every split, as it is heads-up.
    mean_square = win + ((equity - win) ** 2 / tie).where(tie > 0, 0)
    each = {
        "won": hands["won"] - hands["paid"],
        "expected": equity * hands["pot"] - hands["paid"],
        "variance": (mean_square - equity**2).clip(lower=0) * hands["pot"] ** 2,
    }
    totals = pd.DataFrame(each).cumsum().set_index(hands["time"])
    return totals.assign(luck=totals["won"] - totals["expected"], deviation=totals["variance"] ** 0.5)


def finding(totals: pd.DataFrame) -> str:
    """The totals, and how the luck compares with what chance usually brings."""
    last = totals.iloc[-1]
    return (
        f"{len(totals):,} all-in hands: won {last['won']:+,.0f}, expected {last['expected']:+,.0f}, "
        f"luck {last['luck']:+,.0f}. The standard deviation of the luck is {last['deviation']:,.0f}."
    )


def draw(totals: pd.DataFrame, path: Path) -> None:
    """The two running totals, above their difference and the band in which that usually stays."""
    figure, (money, luck) = plt.subplots(2, sharex=True, figsize=(10, 7), layout="constrained")
    money.step(totals.index, totals["won"], where="post", color="#0072B2", label="won")
    money.step(totals.index, totals["expected"], where="post", color="#D55E00", label="expected from equity")
    money.set(ylabel="net win", title="All-in hands: results and luck")
    margin = 1.96 * totals["deviation"]
    luck.fill_between(totals.index, -margin, margin, step="post", color="0.9", label="95% of players, at any one time")
    luck.step(totals.index, totals["luck"], where="post", color="black", label="won minus expected")
    luck.set(ylabel="luck")
    luck.xaxis.set_major_formatter(matplotlib.dates.ConciseDateFormatter(luck.xaxis.get_major_locator()))
    for axes in (money, luck):
        axes.axhline(0, color="grey", linestyle=":")
        axes.legend(loc="best")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120)


def main() -> None:
    """From the file to the finding and the figure."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("hands", nargs="?", type=Path, default=HANDS, help="a CSV file")
    parser.add_argument("--out", type=Path, default=Path("results", "all_in_luck.png"), help="where the figure goes")
    arguments = parser.parse_args()
    try:
        totals = running_totals(read_hands(arguments.hands))
    except (OSError, ValueError) as error:  # `cardsim.InputError` is a `ValueError`
        parser.error(f"{arguments.hands}: {error}")
    print(finding(totals))
    draw(totals, arguments.out)
    print(f"The figure is {arguments.out}")


if __name__ == "__main__":
    main()
