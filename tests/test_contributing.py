"""The function, the kernel and the game on the contributors' page, added to a copy of the source as it says."""

import contextlib
import functools
import itertools
import json
import shutil

import pandas as pd
import pytest

from tests.manual import follow
from tests.support import ROOT, assert_near, cli, contents

STARTER = "src/cardsim/games/war/starter.yaml"
VALUES = {letter: value for value, letter in enumerate("23456789TJQKA", 2)}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copytree(ROOT / "src", folder / "src")
    with contextlib.chdir(folder):
        follow(ROOT / "docs" / "contributing.md", {"PYTHONPATH": str(folder / "src")})
    return folder


@pytest.fixture
def changed(checkout, tmp_path):
    """Run the changed cardsim in the test's folder."""
    return functools.partial(cli, env={"PYTHONPATH": str(checkout / "src")}, cwd=tmp_path)


def test_the_function_gives_the_longest_suit_of_each_kept_hand(changed, write, tmp_path):
    study = "seed: 1\nscenarios: [{name: it, game: bridge, trials: 200, keep: 200, average: {most: longest(north)}}]"
    assert changed("run", write(study), "--out", "out").returncode == 0
    deals = pd.read_parquet(tmp_path / "out" / "deals" / "it")
    assert len(deals) == 200
    assert deals["most"].tolist() == [max(map(len, hand.split("."))) for hand in deals["north"]]


def test_the_kernel_counts_touching_cards_and_is_never_enumerated(changed, write, tmp_path):
    study = "seed: 1\nscenarios: [{name: it, game: bridge, trials: 200, keep: 200, average: {pairs: touching(north)}}]"
    assert changed("run", write(study), "--out", "out").returncode == 0
    deals, ranks = pd.read_parquet(tmp_path / "out" / "deals" / "it"), list(VALUES)[::-1]
    pairs = [sum(hand.count(high + low) for high, low in itertools.pairwise(ranks)) for hand in deals["north"]]
    assert (len(pairs), deals["pairs"].tolist()) == (200, pairs)
    assert "there is no exact answer here" in changed("dealer", "--exact", input="touching(north) > 3").stderr


def test_the_game_has_sweeps_kept_deals_and_reports(checkout):
    out = checkout / "results" / "war"
    wins = pd.read_parquet(out / "averages.parquet").set_index("n")["mean"]
    assert_near(wins[2], 24 / 51, 1e5)
    assert_near(wins[3], sum(4 * lower * (4 * lower - 1) for lower in range(13)) / (13 * 51 * 50), 1e5)

    deals = pd.read_parquet(out / "deals" / "war[n=3]")
    values = deals[["p1", "p2", "p3"]].map(lambda card: VALUES[card[0]])
    assert len(deals) == 5
    assert deals["value"].tolist() == values["p1"].tolist()
    assert deals["wins"].tolist() == (values["p1"] > values[["p2", "p3"]].max(axis=1)).tolist()
    for report in ("report.txt", "report.html"):
        text = (out / report).read_text(encoding="utf-8")
        assert "war[n=2]" in text
        assert f"{100 * wins[2]:.2f}"[:3] in text  # the mean of a test is a percentage


def test_the_game_resumes(checkout, changed, write, tmp_path):
    longer = write((checkout / STARTER).read_text(encoding="utf-8").replace("1e5", "3e5"))
    resumed = shutil.copytree(checkout / "results" / "war", tmp_path / "resumed")
    assert [changed("run", longer, "--out", out).returncode for out in ("resumed", "fresh")] == [0, 0]
    assert contents(resumed) == contents(tmp_path / "fresh")

    # The time that a scenario has had changes whenever it deals, so equal times show that nothing was dealt again.
    def seconds():
        return json.loads((resumed / "manifest.json").read_bytes())["timings"]["scenario_seconds"]

    before = seconds()
    assert changed("run", longer, "--out", "resumed").returncode == 0
    assert seconds() == before


def test_the_game_has_its_starter_its_schema_and_its_errors(checkout, changed, write, tmp_path):
    assert changed("init", "war").returncode == 0
    (study,) = tmp_path.glob("*.yaml")
    assert (checkout / STARTER).read_text(encoding="utf-8") in study.read_text(encoding="utf-8")
    assert "How many play" in changed("schema").stdout
    done = changed("check", write("scenarios: [{game: war, seats: 9}]", "bad.yaml").name)
    assert (done.returncode, done.stderr) == (2, "bad.yaml:1: 'seats' must be at most 8, not '9'\n")
