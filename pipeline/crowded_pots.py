"""Which starting hands gain, and which lose, as more players go all in?

    python pipeline/crowded_pots.py [FOLDER]

This runs crowded_pots.yaml into FOLDER, or finds it there already, prints the finding, and draws it in
FOLDER/crowded_pots.png.
"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

import cardsim

STUDY = Path(__file__).with_suffix(".yaml")
SURE = 4
"""Standard errors. So many, since each of 169 hands has a chance to pass by luck."""


def fair_shares(results: cardsim.Results) -> pd.DataFrame:
    """Each hand's equity and its error in fair shares: 1 is what an average hand takes from a pot of that size."""
    rows = results.equity.query("player == 1 and group.notna()")
    seats = rows["opponents"] + 1
    shares = rows.assign(hand=rows["group"], shares=rows["equity"] * seats, error=rows["stderr"] * seats)
    return shares.set_index(["opponents", "hand"])[["shares", "error"]]


def changes(shares: pd.DataFrame) -> pd.DataFrame:
    """The hands that are surely on one side of average heads-up and on the other at the fullest table."""
    few, many = shares.loc[1], shares.loc[shares.index.get_level_values("opponents").max()]
    lead_few, lead_many = ((table["shares"] - 1) / table["error"] for table in (few, many))
    crossed = (lead_few * lead_many < 0) & (lead_few.abs() > SURE) & (lead_many.abs() > SURE)
    table = pd.DataFrame({"heads_up": few["shares"], "full_table": many["shares"], "error": many["error"]})
    return table[crossed].assign(change=table["full_table"] - table["heads_up"]).sort_values("change")


def finding(crossed: pd.DataFrame) -> str:
    """What the hands that cross have in common, and the furthest each way."""
    lines = []
    for verb, hands in (("rise above", crossed.query("change > 0")[::-1]), ("fall below", crossed.query("change < 0"))):
        kinds = hands.index.astype(str).str[2:]
        lines += [
            f"{len(hands)} hands {verb} average at a full table: {sum(kinds == 's')} suited, "
            f"{sum(kinds == 'o')} offsuit. The furthest, in fair shares:",
            hands.head(3).round(3).rename_axis(None).to_string(),
        ]
    return "\n".join(lines)


def draw(results: cardsim.Results, shares: pd.DataFrame, crossed: pd.DataFrame, path: Path) -> None:
    """The grid at the fullest table, beside the paths of the hands that move furthest."""
    figure, (grid, paths) = plt.subplots(1, 2, figsize=(13, 6), width_ratios=(6, 5), layout="constrained")
    results.plot_equity(results.scenarios["scenario"].iloc[-1], player=1, ax=grid)
    paths.set_prop_cycle(color=["#0072B2"] * 2 + ["#D55E00"] * 2, marker=list("os^D"))
    for hand in crossed.index[[-1, -2, 1, 0]]:
        curve = shares.xs(hand, level="hand")
        paths.errorbar(curve.index, curve["shares"], 1.96 * curve["error"], capsize=3, label=hand)
    paths.axhline(1, color="grey", linestyle=":")
    paths.set(xlabel="opponents", ylabel="fair shares of the pot (95% intervals)", title="The hands that move furthest")
    paths.legend()
    figure.savefig(path, dpi=120)


def main() -> None:
    """From the study to the finding and the figure."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", help="where the results go; by default results/crowded_pots")
    try:
        results = cardsim.run(STUDY, parser.parse_args().folder)
    except (cardsim.InputError, cardsim.RunError) as error:
        parser.error(str(error))
    shares = fair_shares(results)
    crossed, path = changes(shares), results.folder / "crowded_pots.png"
    print(finding(crossed))
    draw(results, shares, crossed, path)
    print(f"The figure is {path}")


if __name__ == "__main__":
    main()
