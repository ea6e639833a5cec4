"""Each command of the release but `dealer`, with each flag; its exit codes; and the files that it writes."""

import io
import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pandas as pd
import pyarrow.parquet as pq
import pytest
import yaml

import cardsim
from tests.promises import surface
from tests.promises.surface import SURFACE, command, covers

TABLES = ("scenarios", "equity", "averages", "frequencies")
STUDY = """\
seed: 1
defaults: {method: sample, trials: 9000}
scenarios:
  - name: long
    game: bridge
    condition: spades(north) >= ${least}
    sweep: {least: [5, 6]}
    average: {length: spades(north)}
    frequency: {aces: aces(north)}
    keep: 6
  - {name: turn, game: poker, players: [AsAh, KsKh], board: Kc7d2h3s, method: exact}
"""
ENDLESS = "scenarios: [{game: bridge, method: sample, trials: 1e15, average: hcp(north)}]"


@pytest.fixture(autouse=True)
def _study(write):
    write(STUDY)


@pytest.fixture(scope="module")
def _one_run(tmp_path_factory):
    return cardsim.run(yaml.safe_load(STUDY), tmp_path_factory.mktemp("finished")).folder


@pytest.fixture
def finished(_one_run, tmp_path):
    """The study's results, in the folder `out`."""
    return cardsim.load(shutil.copytree(_one_run, tmp_path / "out"))


def read_text(path):
    return Path(path).read_text(encoding="utf-8-sig")


@covers("command", "cardsim")
def test_help_and_version():
    assert cardsim.__version__ in command("--version").stdout
    listing = command("--help").stdout
    assert listing == command("-h").stdout
    for name in {line.split()[1] for line in SURFACE if line.startswith("command ")} - {"cardsim"}:
        assert re.search(rf"(?m)^ +{name} ", listing)
        assert command(f"{name} --help").stdout == command(f"{name} -h").stdout
        assert f"cardsim {name}" in command(f"{name} -h").stdout


@covers("command", "init", "schema")
def test_init_and_schema():
    schema = json.loads(command("schema").stdout)
    for game in ("poker", "bridge", "arithmetic", "knock"):
        command(f"init {game}")
        assert command(f"init {game} -").stdout in read_text(f"{game}.yaml")
        assert f"game: {game}" in read_text(f"{game}.yaml")
        jsonschema.validate(yaml.safe_load(read_text(f"{game}.yaml")), schema)
    assert json.loads(read_text("cardsim.schema.json")) == schema
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"scenarios": [{"game": "bridge", "trails": 5}]}, schema)

    command("init poker study.yaml", status=2)
    assert read_text("study.yaml") == STUDY
    command("init poker study.yaml --force")
    assert read_text("study.yaml") == read_text("poker.yaml")


@covers("command", "check")
def test_check(write):
    printed = command("check study.yaml").stdout
    assert all(name in printed for name in ("long[least=5]", "long[least=6]", "turn"))
    write("condition hcp(north) > 12", "good.dlr")
    assert "hcp(north) > 12" in command("check good.dlr").stdout
    write("scenarios: [{game: bridge, trails: 5}]", "bad.yaml")
    command("check bad.yaml", status=2)
    assert not Path("results").exists()


@covers("command run", "#1")
@covers("column", "*")
def test_the_paths_and_the_columns_of_a_run():
    printed, out = command("run study.yaml").stdout, Path("results", "study")
    assert "21/22" in printed and printed == read_text(out / "report.txt")
    assert "long[least=6]" in read_text(out / "report.html")
    for table in TABLES:
        schema = pq.read_schema(out / f"{table}.parquet")
        surface.used.update(f"column {table} {field.name} {field.type}" for field in schema)
        assert schema.field("least").type == "int64"
    kept = pq.read_schema(out / "deals" / "long[least=6]" / "deals.parquet")
    types = dict.fromkeys(["deal", "length", "aces", "least"], "int64")
    types |= dict.fromkeys(["north", "east", "south", "west"], "string")
    assert {name: str(kept.field(name).type) for name in types} == types

    manifest = json.loads(read_text(out / "manifest.json"))
    assert {"format_version", "study", "files", "timings"} <= manifest.keys()
    assert (manifest["seed"], manifest["cardsim_version"]) == (1, cardsim.__version__)
    assert list(manifest["keys"]) == ["long[least=5]", "long[least=6]", "turn"]
    assert manifest["deals"] == {name: name for name in ("long[least=5]", "long[least=6]")}


@covers("command run", "--out", "--workers", "--seed", "--fresh", "--dask")
def test_run(finished, cluster):
    command("run study.yaml --out threads --workers 3")
    command(f"run study.yaml --out dask --dask {cluster.scheduler.address}")
    assert [cardsim.load(out).averages.equals(finished.averages) for out in ("threads", "dask")] == [True, True]

    earlier = set(Path("out").glob("_cardsim/kept/*"))
    command("run study.yaml --out out --seed 2")
    assert cardsim.load("out").seed == 2 and not cardsim.load("out").averages.equals(finished.averages)
    assert earlier and all(path.exists() for path in earlier)
    command("run study.yaml --out out --seed 2 --fresh")
    assert not any(path.exists() for path in earlier)


@covers("command run", "--time")
def test_a_run_ends_when_its_time_is_up(write):
    write(ENDLESS)
    command("run study.yaml --out out --time 0.2s")
    assert cardsim.load("out").scenarios["stopped_by"].tolist() == ["time"]


@covers("command", "run --shard", "status", "merge")
def test_shards_status_and_merge(finished):
    command("run study.yaml --out parts --shard 0/2")
    status = json.loads(command("status parts --json").stdout)
    assert (status["state"], status["seed"], status["processes"]) == ("unfinished", 1, [])
    assert {"of": 2, "finished": [0], "running": [], "missing": [1]}.items() <= status["shards"].items()
    assert status["deals"] == sum(row["deals"] for row in status["scenarios"]) and "seconds_left" in status
    assert {"scenario", "deals", "matches", "fraction", "stopped_by", "estimate"} <= status["scenarios"][0].keys()
    command("merge parts", status=1)
    command("merge parts --partial")
    assert "interrupted" in cardsim.load("parts").scenarios["stopped_by"].tolist()

    command("run study.yaml --out parts --shard 1/2")
    assert re.search(r"long\[least=5\].*9,000", command("status parts").stdout)
    assert command("merge parts").stdout == read_text("out/report.txt")
    assert cardsim.load("parts").frequencies.equals(finished.frequencies)


@covers("command", "report")
def test_report(finished):
    text = read_text("out/report.txt")
    Path("out/report.txt").unlink()
    Path("out/report.html").unlink()
    assert command("report out").stdout == read_text("out/report.txt") == text
    assert "long[least=5]" in read_text("out/report.html")


@covers("command", "export")
def test_export(finished):
    command("export out")
    command("export out --format csv --out elsewhere --scenario turn")
    for table in TABLES:
        written = pd.read_csv(f"out-csv/{table}.csv")
        assert written["scenario"].tolist() == getattr(finished, table)["scenario"].tolist()
        assert written.equals(pd.read_csv(io.StringIO(command(f"export out --table {table}").stdout)))
    assert pd.read_csv("elsewhere/scenarios.csv")["scenario"].tolist() == ["turn"]
    assert pd.read_csv("elsewhere/equity.csv")["exact"].tolist() == ["'1/22", "'21/22"]

    one, kept = "export out --scenario long[least=6]", finished.deals("long[least=6]")
    for source in ("out-csv/deals/long[least=6].csv", io.StringIO(command(f"{one} --table deals").stdout)):
        assert pd.read_csv(source)["deal"].tolist() == kept["deal"].tolist()

    def norths(flags):
        return re.findall(r'\[Deal "N:(\S+)', command(f"{flags} --format pbn").stdout)

    assert norths(one) == kept["north"].tolist()
    plain, mixed = norths("export out"), norths("export out --shuffle")
    assert len(plain) == 12 and plain != mixed and sorted(plain) == sorted(mixed)
    lin = re.findall(r"md\|\dS(\w*)H(\w*)D(\w*)C(\w*),", command(f"{one} --format lin").stdout)
    assert list(map(".".join, lin)) == kept["south"].tolist()
    sheets = command(f"{one} --format sheets --seats north").stdout
    assert " ".join(kept["north"][0].split(".")[0]) in sheets
    assert len(re.sub(r"\s", "", sheets)) < len(re.sub(r"\s", "", command(f"{one} --format sheets").stdout)) - 6 * 39


@covers("command", "poker")
def test_poker(write):
    write("As Ah Kc 7d 2h 3s ?0\nKs Kh Kc 7d 2h 3s ?0\n", "hands.txt")
    printed = command("poker hands.txt 2200 --seed 4").stdout
    assert printed == command("poker hands.txt 2200 --seed 4").stdout != command("poker hands.txt 2200 --seed 5").stdout
    line = r"Hand {} won (\d+) / 2200 times \(\d+\.\d\d%\)\n"
    aces, kings = map(int, re.fullmatch(line.format(0) + line.format(1) + "And there were 0 ties\n", printed).groups())
    assert aces + kings == 2200 and aces == pytest.approx(100, abs=50)
    assert " / 10000 times" in command("poker hands.txt").stdout


@covers("command", "equity")
def test_equity():
    assert "42/43" in command("equity AsAh KsKh --board Kc7d2h3s --dead Ad").stdout
    omaha = json.loads(command("equity AsKdQdJd 2h2d9c9d --board 2s5s7s8sKh --variant omaha --json").stdout)
    assert (omaha["method"], [row["equity"] for row in omaha["players"]]) == ("exact", [0, 1])
    columns = {line.split()[2] for line in SURFACE if line.startswith("column equity ")}
    assert columns <= omaha["players"][0].keys()

    line = "equity AsAh KsKh --method sample --trials 20000 --seed 3 --json"
    sampled = json.loads(command(line).stdout)
    assert sampled == json.loads(command(line).stdout)
    assert (sampled["seed"], sampled["method"], sampled["deals"]) == (3, "sample", 20_000)
    assert sampled["players"][0]["equity"] == pytest.approx(707495 / 856152, abs=0.015)


@covers("command", "solve")
def test_solve():
    def solutions(flags):
        return re.findall(r"(?m)^([\d(].*) = -?\d+$", command(f"solve {flags}").stdout)

    assert solutions("1 3 4 6 --target 24") == solutions("1 3 4 6 --preset twenty_four") == ["6 / (1 - 3 / 4)"]
    assert solutions("1 3 4 6 --target 24 --intermediates integers") == []
    assert solutions("2 6 50 --target 3 --use some") == ["6 / 2"]
    assert solutions("2 3 --target 8 --allow power") == ["2 ^ 3"]
    assert solutions("2 2 --target 4 --operations add") == ["2 + 2"]
    assert solutions("2 2 --target 4 --bar add") == solutions("2 2 --target 4 --barred add") == ["2 * 2"]
    assert "-4 3 4 8 12" in command("solve 2 6 --targets").stdout.splitlines()
    command("solve 2 6 --target 3 --check 6/2")
    command("solve 2 6 --target 3 --check 6-2", status=1)

    assert solutions("--random 5 --values 7 --copies 5 --target 35 --operations add") == ["7 + 7 + 7 + 7 + 7"]
    drawn = [command(f"solve --random 3 --values 1-1000 --seed {seed}").stdout for seed in (1, 1, 2)]
    assert drawn[0] == drawn[1] != drawn[2]


@covers("command", "play")
def test_play_reads_its_seed_and_goes_as_far_as_the_window(monkeypatch):
    monkeypatch.setitem(sys.modules, "tkinter", None)
    assert "Tk" in str(command("play --seed 7", status=1).exception)
    command("play --seed seven", status=2)


@covers("command", "completion")
def test_completion():
    for shell in ("bash", "zsh", "fish"):
        assert f"_CARDSIM_COMPLETE={shell}_complete" in command(f"completion {shell}").stdout


def test_a_scenario_that_fails_exits_1_and_the_others_finish(write):
    write("scenarios: [{game: bridge, trials: 999, average: 1 / aces(north)}, {game: bridge, trials: 999}]")
    command("run study.yaml --out out", status=1)
    assert cardsim.load("out").scenarios["stopped_by"][0] == "error"
    assert cardsim.load("out").scenarios["probability"][1] == 1


def start(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-m", "cardsim", *arguments], text=True, **pipes)


@pytest.mark.parametrize(
    ("line", "status"),
    [("solve 2 6 --target 3", 0), ("run study.yaml --out study.yaml/out", 1), ("check absent.yaml", 2), ("run -?", 2)],
)
def test_a_real_process_has_its_exit_code_and_says_why_on_stderr(line, status):
    with start(*line.split()) as process:
        out, err = process.communicate(timeout=200)
    assert (process.returncode, bool(out), bool(err)) == (status, not status, bool(status))
    assert "Traceback" not in err


@pytest.mark.parametrize(
    ("stop", "status"),
    [(lambda process: process.stdout.close(), 141), (lambda process: process.terminate(), 128 + signal.SIGTERM)],
    ids=["closed pipe", "signal"],
)
def test_a_process_that_is_stopped_exits_with_128_and_the_signal(stop, status):
    with start("dealer", "-g", "1e15", "-p", "1e15") as process:
        process.stdin.write("action printoneline")
        process.stdin.close()
        assert process.stdout.readline().startswith("n ")
        stop(process)
        if not process.stdout.closed:
            process.stdout.read()
        assert process.wait(200) == status
