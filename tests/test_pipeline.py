"""The scripts in pipeline/. A stand-in for sbatch runs each job at once, under Slurm's variables."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from matplotlib.image import imread

from tests.support import ROOT, cli, contents, mixed_study

SBATCH = """\
#!/usr/bin/env bash
indices=0
echo "$*" >>submitted
while [[ $1 != *.sbatch ]]; do
    [[ $1 == --array=* ]] && indices=${1#*=}
    shift
done
[[ $indices == *-* ]] && indices=$(seq "${indices%-*}" "${indices#*-}")
for index in ${indices//,/ }; do
    SLURM_ARRAY_TASK_ID=$index SLURM_ARRAY_TASK_COUNT=1 SLURM_CPUS_PER_TASK=1 bash "$@" >>log 2>&1
done
echo '7;cluster'
"""


@pytest.fixture
def script(tmp_path, write):
    write(SBATCH, "sbatch").chmod(0o755)
    write(json.dumps(mixed_study()), "my study.yaml")
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(name, *arguments):
        command = [ROOT / "pipeline" / name, "my study.yaml", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PATH": path}, text=True, timeout=200)

    return run


def test_slurm_merges_once_the_missing_shards_are_submitted_again(script, tmp_path, unbroken):
    options = ["-A", "club", "--cpus-per-task=64", "--partition=long", "-qlow"]
    assert script("slurm.sh", "my out", "3", "--array=0,2", *options) == "shards: job 7; merge: job 7\n"
    merge = (tmp_path / "submitted").read_text().splitlines()[1]
    assert "--dependency=afterany:7 -A club --partition=long -qlow --clusters=cluster /" in merge
    assert "--array=1," in (tmp_path / "log").read_text()
    script("slurm.sh", "my out", "3", "--array=1")
    assert contents(tmp_path / "my out") == unbroken


def test_overnight_leaves_tables_and_a_log(script, tmp_path, write):
    write("scenarios: [{game: bridge, method: sample, trials: 1e15}]", "my study.yaml")
    assert "cardsim status" in script("overnight.sh", "1s")
    out, give_up = tmp_path / "results" / "my study", time.monotonic() + 100
    while "the tables are in" not in (tmp_path / "results" / "my study.log").read_text():
        assert time.monotonic() < give_up
        time.sleep(0.1)
    assert contents(out)["scenarios.parquet"]["stopped_by"] == ["time"]
    assert "unfinished" in cli("status", out).stdout


def test_the_analysis_goes_from_its_study_to_a_finding_and_a_figure(tmp_path):
    command = [sys.executable, "-W", "error::FutureWarning", ROOT / "pipeline" / "crowded_pots.py"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=200)
    rising, falling = printed.split("fall below")
    assert re.search(r"[1-9]\d* suited, 0 offsuit", rising)
    assert re.search(r": 0 suited, [1-9]\d* offsuit", falling)
    assert imread(tmp_path / "results" / "crowded_pots" / "crowded_pots.png").std() > 0.1


def all_in_luck(folder, *arguments):
    command = [sys.executable, "-W", "error::FutureWarning", ROOT / "pipeline" / "all_in_luck.py", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=200)


def test_all_in_hands_go_to_a_plot_of_luck(tmp_path):
    assert all_in_luck(tmp_path).stdout.startswith("400 all-in hands")
    assert imread(tmp_path / "results" / "all_in_luck.png").std() > 0.05


def test_luck_is_what_was_won_beyond_the_equity(tmp_path, write):
    """Against a set, the flush draw has 7 outs among 44 cards. So it is worth 14 of the 88 chips."""
    rows = ["time,hero,villain,board,paid,pot,won", "2025-01-02,AhKh,7c7d,7h 2h 9s Jc,44,88,88"]
    printed = all_in_luck(tmp_path, write("\n".join(rows), "hands.csv")).stdout
    assert "won +44, expected -30, luck +74" in printed
    refused = all_in_luck(tmp_path, write("\n".join([*rows, "2025-01-03,AhAh,7c7d,,1,2,0"]), "hands.csv"))
    assert "row 3, column 'hero': hand 'AhAh' has the ace of hearts twice" in refused.stderr
