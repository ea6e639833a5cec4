"""Whatever users call their scenarios, measures and sweeps' values, every report, plot and export is made."""

import csv
import html
import re

import hypothesis
import matplotlib.figure
from hypothesis import strategies

import cardsim
from cardsim.errors import printable
from cardsim.runs.exporting import Spreadsheets, export_boards

PIECES = [
    *".,;:/\\[]{}()<>=%$#&*?!'\"-+_ 0\t\n", ", ", "; ", "[k=", ",j=", "a.b", "1.5", "1e400", "nan", "22", "AKs", "Low",
    "all", "north", "deal", "group", "dealer", "items", "None", "probability", "equity of p1", "é", "♠", "中", "\u202e",
]  # fmt: skip
LABELS = strategies.lists(strategies.sampled_from(PIECES), min_size=1, max_size=3).map("".join)


@hypothesis.settings(
    max_examples=12,
    phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate],
    suppress_health_check=list(hypothesis.HealthCheck),
)
@hypothesis.given(
    strategies.lists(LABELS.filter(lambda x: x.strip() and "${" not in x), min_size=7, max_size=7, unique=True)
)
@hypothesis.example(["avg. points", "a.b", "c.d", "1.5", "1.50", "01", "x.y"])
@hypothesis.example(["a[k=1]", "north", "deal", "a, b", "a", "b, a", "k"])
@hypothesis.example(["equity", "dealer", "vulnerable", "1", "2", "1e400", "0"])
def test_any_label_is_reported_plotted_and_exported(tmp_path_factory, labels):
    name, average, histogram, *values, grid = labels
    scenario = {"name": name, "game": "bridge", "method": "sample", "trials": 300, "keep": 2, "by": "aces(east)"}
    scenario |= {"condition": "hcp(south) >= ${k} + ${j}", "average": {average: "hcp(north)"}}
    scenario["frequency"] = {histogram: "aces(north)", grid: ["aces(north)", "aces(south)"]}
    scenario["compare"] = {grid: dict(zip(values, ("aces(north)", "kings(north)", "tens(north)"), strict=True))}
    scenario["sweep"] = {"k": dict(zip(values, (5, 8, 10), strict=True)), "j": {values[0]: 0, values[1]: 1}}
    results = cardsim.run({"seed": 1, "scenarios": [scenario]}, tmp_path_factory.mktemp("labels") / "out", workers=1)
    assert len(results.scenarios) == 6

    page = html.unescape((results.folder / "report.html").read_text(encoding="utf-8"))
    text = (results.folder / "report.txt").read_text(encoding="utf-8")
    for label in (name, average, histogram, grid, *values):
        assert printable(label) in page
        assert printable(label) in text
    assert printable(name) in html.unescape(re.sub("</?span>", "", results._repr_html_()))

    for plot, label in ((results.plot_average, average), (results.plot_frequency, histogram)):
        assert plot(label, ax=matplotlib.figure.Figure().subplots()).has_data()

    files = Spreadsheets(results.folder).write(results.folder.parent / "csv")
    with files[2].open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == len(results.averages)
    assert b"".join(export_boards(results.folder, "pbn")).count(b"[Deal ") == 12
