import pytest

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
