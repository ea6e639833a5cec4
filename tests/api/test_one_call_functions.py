"""The functions that answer one question."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import cardsim
from cardsim import Card
from tests.support import cli, dealer, run_one

SCRIPT = 'predeal north SAK\ncondition hcp(north) >= 18\naction printoneline, average "deal" hcp(south)\n'


def test_an_equity_is_that_of_a_study_and_of_the_command():
    keys = {"board": "Kc7d2h", "trials": 1000, "method": "sample"}
    frame = cardsim.equity("AsAh", "QQ+,AKs", seed=1, **keys)
    table = run_one(game="poker", players=["AsAh", "QQ+,AKs"], **keys).equity
    pd.testing.assert_frame_equal(frame, table.drop(columns=["scenario", "group"]))
    printed = json.loads(cli("equity", "AsAh", "KsKh", "--board", "Kc7d2h", "--json").stdout)
    cards = cardsim.equity([Card.from_letters("As"), "Ah"], "KsKh", board=["Kc", "7d", "2h"], dead=[])
    assert cards["exact"].tolist() == [row["exact"] for row in printed["players"]]


def test_a_drawn_seed_is_recorded():
    for ask in (
        lambda seed: cardsim.equity("AA", "random", "random", trials=1e3, seed=seed),
        lambda seed: cardsim.deals(SCRIPT, 5, seed=seed),
    ):
        first = ask(None)
        pd.testing.assert_frame_equal(ask(first.attrs["seed"]), first)


def test_deals_are_those_that_the_dealer_command_prints(write):
    frame = cardsim.deals(SCRIPT, 50, seed=3)
    printed = re.findall(r"(?m)^n (\S+) e (\S+) s (\S+) w (\S+)", dealer(SCRIPT, "-s", 3, "-p", 50))
    assert list(frame[["north", "east", "south", "west"]].itertuples(index=False, name=None)) == printed
    points = [sum(max(0, "JQKA".find(card) + 1) for card in hand) for hand in frame["south"]]
    assert (len(frame), frame["deal_2"].tolist()) == (50, points)
    path = write(f"produce 50 seed 3 {SCRIPT}", "my script.dlr")
    for script in (path, str(path)):
        pd.testing.assert_frame_equal(cardsim.deals(script), frame)


def test_too_few_deals_come_with_a_warning(caplog):
    frame = cardsim.deals("condition hcp($0) >= 30", 5, trials=100, seed=1, params={0: "west"})
    assert frame.shape == (0, 5)
    assert "100 deals gave only 0 of the 5 wanted" in caplog.text


def test_solutions_follow_the_rules():
    assert cardsim.solve((1, 3, 4, 6), 24, cardsim.Rules(intermediates="integers")) == []
    assert "4 * 6" in cardsim.solve([1, 3, 4, 6], 24, "countdown")


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: cardsim.equity("AsAh"), "two hands or more"),
        (lambda: cardsim.equity("AsAh", "AsKs"), "player 2: .*ace of spades"),
        (lambda: cardsim.equity("AsAh", 22), "player 2: expected text"),
        (lambda: cardsim.equity("AA", "KK", variant="holdme"), "did you mean 'holdem'"),
        (lambda: cardsim.equity("AA", "KK", trials=0), "trials: .* at least 1"),
        (lambda: cardsim.equity("AA", "KK", seed=-1), "seed: .* at least 0"),
        (lambda: cardsim.deals("condition hpc(north) > 3"), "script:1:11: .*did you mean 'hcp'"),
        (lambda: cardsim.deals("no such script.dlr"), "cannot read"),
        (lambda: cardsim.deals("hcp(north) > 40"), "no deal can"),
        (lambda: cardsim.deals("1 / (hcp(north) - 10) < 0", seed=1), "zero"),
        (lambda: cardsim.deals("", 2.5), "count: .* whole number"),
        (lambda: cardsim.deals(None), "text or a path"),
        (lambda: cardsim.deals("", params=["west"]), "'params' maps"),
        (lambda: cardsim.solve(1346, 24), "the cards are a list"),
        (lambda: cardsim.solve([1, 3], 4, "crypto"), "did you mean 'krypto'"),
    ],
)
def test_bad_arguments_are_refused(ask, message):
    with pytest.raises(cardsim.InputError, match=message):
        ask()


def test_other_threads_get_the_same_answers():
    asks = [
        lambda: cardsim.equity("AA", "random", "random", trials=1e5, seed=1),
        lambda: cardsim.deals(SCRIPT, seed=1),
        lambda: cardsim.evaluate("AsKsQsJsTs"),
        lambda: run_one(game="bridge", average={"points": "hcp(north)"}).averages,
    ]
    with ThreadPoolExecutor(4) as pool:
        for ask, answer in zip(asks, pool.map(lambda ask: ask(), asks), strict=True):
            pd.testing.assert_frame_equal(answer, ask())


def test_the_public_names_load_nothing_heavy_and_hide_no_module():
    script = """
import importlib.util, sys, cardsim
print([name for name in cardsim.__all__ if getattr(cardsim, name) and importlib.util.find_spec(f"cardsim.{name}")])
print(sorted({"matplotlib", "numba", "pandas", "pyarrow"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["[]", "[]"]
