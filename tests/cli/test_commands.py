import json
import os
import re
import subprocess
import sys

import pandas as pd
import pytest

import cardsim
from tests.support import ROOT, cli

THREE_HANDS = ROOT / "configs" / "three_hands.txt"
STUDY = """\
scenarios:
  - {name: fine, game: bridge, average: {points: hcp(north)}, frequency: {grid: [spades(north), spades(south)]}}
  - {name: twin, game: bridge, average: {points: hcp(north)}, frequency: {grid: [spades(north), spades(south)]}}
  - name: fails
    game: bridge
    sweep: {n: [0]}
    average: 13 / (spades(north) - ${n})
"""


def test_run_prints_its_report_and_tells_of_a_scenario_that_failed(tmp_path, write):
    done = cli("run", write(STUDY, "night.yaml").name, "--seed", 5, "--workers", 3, cwd=tmp_path)
    out = tmp_path / "results" / "night"
    assert (done.returncode, done.stdout) == (1, (out / "report.txt").read_text(encoding="utf-8"))
    assert "the scenario 'fails[n=0]' failed: division by zero in '13 / (spades(north) - 0)'" in done.stderr
    assert pd.read_parquet(out / "scenarios.parquet")["stopped_by"].tolist() == ["trials", "trials", "error"]
    manifest = json.loads((out / "manifest.json").read_text())
    assert (manifest["seed"], manifest["cardsim_version"]) == (5, cardsim.__version__)
    assert cardsim.run(manifest["study"]).averages.equals(cardsim.load(out).averages.drop(columns="n"))


def test_check_shows_the_plan_and_writes_nothing(tmp_path, write):
    done = cli("check", write(STUDY), cwd=tmp_path)
    assert done.returncode == 0
    assert all(words in done.stdout for words in ("fails[n=0]", "trials 1,000,000", "shares its deals with fine"))
    assert [path.name for path in tmp_path.iterdir()] == ["study.yaml"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "bad.yaml"], "bad.yaml:2: unknown key 'trails'"),
        (["check", "bad.yaml"], "bad.yaml:2: unknown key 'trails'"),
        (["run", "absent.yaml"], "cannot read 'absent.yaml': No such file"),
        (["run", "."], "cannot read '.'"),
        (["run", "bad.yaml", "--workers", "0"], "--workers: the number of workers must be at least 1"),
        (["run", "bad.yaml", "--shard", "3/3"], "--shard: '3/3' is not I/N"),
        (["run", "bad.yaml", "--time", "8"], "--time: '8' is not a length of time"),
        (["poker", "bad.yaml"], "bad.yaml:1: 'scenarios:' is not a card"),
        (["poker", THREE_HANDS, "12abc"], "TRIALS: the number of trials must be a whole number"),
        (["poker", os.devnull], f"{os.devnull}:1: there are no hands here"),
        (["run", ROOT / "configs" / "demo.yaml", "--dask", "127.0.0.1"], "is not a Dask address"),
        (["poker"], "Missing argument"),
        (["status", "absent"], "there is no such folder"),
        (["merge", "."], "not a cardsim results folder"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(tmp_path, write, arguments, words):
    write("scenarios:\n- {game: bridge, trails: 5}", "bad.yaml")
    done = cli(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.yaml"]


def test_poker_prints_as_the_course_does(write):
    assert cli("poker", write("As Ks Qs Js 0s\n2c 2d ?0 ?1 ?2\nAh Kh Qh Jh 0h")).stdout == (
        "Hand 0 won 0 / 10000 times (0.00%)\n"
        "Hand 1 won 0 / 10000 times (0.00%)\n"
        "Hand 2 won 0 / 10000 times (0.00%)\n"
        "And there were 10000 ties\n"
    )


def test_poker_counts_what_a_study_with_its_seed_does():
    wins = re.findall(r"won (\d+) / 1000 times", cli("poker", THREE_HANDS, "1e3", "--seed", 4).stdout)
    study = {"seed": 4, "scenarios": [{"game": "poker", "file": THREE_HANDS, "trials": 1000}]}
    assert [int(count) / 1000 for count in wins] == cardsim.run(study).equity["win"].tolist()


def test_check_shows_direct_sampling_the_share_of_matches_and_the_time(write):
    shown = cli("check", write("scenarios: [{game: bridge, condition: hcp(north) >= 30, produce: 1e9}]")).stdout
    assert "draws north directly: 1 deal in 330,572" in shown
    assert re.search(r"about 1 deal in 330,000 matches; about \d+\w+ on one core", shown)


def test_checking_a_study_with_no_condition_or_range_imports_nothing_heavy(write):
    study = write("scenarios: [{game: poker, players: [AsAh, KsKh]}, {game: bridge, keep: 1}, {game: knock}]")
    code = "import sys, cardsim.cli, cardsim.study.reading as r; r.read_study(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, study], text=True).split()
    assert not {"numba", "numpy", "pandas", "pyarrow", "joblib", "rich"} & set(modules)
