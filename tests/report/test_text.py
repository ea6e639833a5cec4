import re

import pytest

import cardsim
from cardsim.report.text import TERMINAL_LINES
from cardsim.results.folder import Folder
from cardsim.runs.reporting import remake_reports
from tests.support import run_one


@pytest.mark.parametrize(
    ("condition", "line"),
    [("hcp(north) > 36", "no deal matches: the probability is at most 0.38%"), ("0", "no deal can match")],
)
def test_an_unseen_event_is_told_from_an_impossible_one(condition, line):
    results = run_one(game="bridge", trials=1000, condition=condition)
    assert line in (results.folder / "report.txt").read_text(encoding="utf-8")


def test_a_grid_has_the_counts_of_its_table():
    axes = ["hascard(east, AS)", {"of": "spades(north)", "from": 3, "to": 4}]
    results = run_one(game="bridge", trials=1000, frequency={"grid": axes})
    heading, *rows = (results.folder / "report.txt").read_text(encoding="utf-8").splitlines()[-3:]
    assert heading.split() == ["Low", "3", "4", "High"]
    assert [int(count) for row in rows for count in row.split()[1:]] == results.frequencies["count"].tolist()


def report(results):
    return (results.folder / "report.txt").read_text(encoding="utf-8")


def printed(results):
    text = remake_reports(Folder(results.folder))
    assert text.count("\n") <= TERMINAL_LINES
    return text


def line_with(start, text):
    (line,) = (line for line in text.splitlines() if line.strip().startswith(start))
    return " ".join(line.split())


def test_each_measure_shows_how_it_was_written():
    text = report(
        run_one(
            game="bridge",
            predeal="south SAKQJT98765432",
            define={"long(seat)": "hearts(seat) >= 5", "points": "hcp(north)", "unused": "1"},
            condition="points > 3",
            average={
                "test": {"of": "long(north)", "where": "points > 9"},
                "certain": "spades(south) > 3",
                "count": "aces(south)",
            },
            frequency={"shape": ["hearts(north)", "long(north)"]},
            compare={"longer": {"left": "long(north)", "right": "points > 12"}},
        )
    )
    assert re.fullmatch(r"test [\d,]+ [\d.]+% .*long\(north\) where points > 9", line_with("test", text))
    assert " 100% " in line_with("certain", text)
    assert "%" not in line_with("count", text)
    assert re.search(r"the next best, by [\d.]+%", text)
    for line in ("condition: points > 3", "define: long(seat) = hearts(seat) >= 5", "right: points > 12"):
        assert f"{line}\n" in text
    assert "shape: hearts(north) by long(north)" in text
    assert "unused" not in text


def test_a_games_labels_are_words_and_the_users_stay_as_written():
    keys = {"define": {"kind": {"BIG_HAND": "rank(p1) > pair"}}, "by": ["kind", "rank(p2)"], "frequency": "rank(p1)"}
    results = run_one(game="poker", players=["AsAh", "KdKc"], board="2c7d9hTs", **keys)
    assert "BIG_HAND, Two pair" in report(results)
    assert "TWO_PAIR" not in report(results)
    assert "TWO_PAIR" in set(results.frequencies["label"])
    assert re.search(r"\n +Straight to Straight flush +0 +0.000% ", report(results))


def test_many_bins_are_joined_and_none_is_lost():
    results = run_one(game="bridge", trials=5000, frequency={"fine": "cccc(north)"})
    counts = re.findall(r"^ +-?\d+(?: to \d+)? +([\d,]+) +[\d.]+%", printed(results), re.MULTILINE)
    assert len(counts) < 30 < len(results.frequencies)
    assert sum(int(count.replace(",", "")) for count in counts) == 5000


def test_groups_with_no_order_are_sorted_and_the_middle_is_left_out():
    results = run_one(game="poker", players=["random", "KK"], board="2c7d9hTs", by="starting_hand(p1)")
    ranked = results.equity.query("player == 1 and group.notna()").sort_values("equity", ascending=False, kind="stable")
    groups = ["all", *ranked["group"]]
    assert re.findall(r"p1  random  (\w+)", report(results)) == groups
    assert re.findall(r"p1  random  (\w+)", printed(results)) == groups[:6] + groups[-5:]


def test_a_large_sweep_is_summarised_and_its_long_range_is_printed_once_and_whole():
    combos = [f"{high}{suit}{low}{suit}:0.25" for high in "AKQ" for low in "J8654" for suit in "shdc"]
    keys = {"players": ["${own}", ",".join(combos)], "board": "2c7d9hTs", "sweep": {"own": "starting_hands"}}
    results = run_one(game="poker", method="exact", frequency={"made": "rank(p1)"}, **keys)
    overall, text = results.combined("own"), printed(results)
    assert line_with("overall", text) == f"overall {100 * overall.equity['equity'][0]:.6g}%"
    assert f"Two pair {100 * overall.frequencies['share'][2]:.3f}%" in line_with("Two pair", text)
    assert line_with("J8s", text).startswith("J8s ")
    assert "159 more scenarios" in text
    assert text.endswith(f"The full report is {results.folder / 'report.txt'}.\n")
    assert report(results).count("[own=") == 169
    for one in (text, report(results)):
        assert [one.count(combo) for combo in combos] == [1] * len(combos)


def test_many_scenarios_get_a_line_each():
    scenarios = [{"name": f"over_{least}", "condition": f"hcp(north) > {least}"} for least in range(30)]
    results = cardsim.run({"defaults": {"game": "bridge"}, "scenarios": scenarios})
    assert (
        line_with("over_11 ", printed(results)) == f"over_11 matching {100 * results.scenarios['probability'][11]:.6g}%"
    )
