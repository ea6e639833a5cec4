"""Counting cores, on made-up files in the form in which Linux describes cgroups."""

import joblib
import pytest

from cardsim.engine import cores
from cardsim.engine.cores import granted_cores
from cardsim.engine.threads import Threads


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """It has 64 cores. The function writes its files, in which `$` stands for the test's folder."""
    monkeypatch.setattr(joblib, "cpu_count", lambda: 64)
    monkeypatch.setattr(cores, "_PROCESS", tmp_path)
    for name in ("SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"):
        monkeypatch.delenv(name, raising=False)

    def write_files(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text.replace("$", str(tmp_path)) + "\n")

    return write_files


def version_2(quotas, path="/batch/job:7/step", root="/"):
    mounts = f"21 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 21 0:26 {root} $/c\\040g rw shared:4 - cgroup2 cgroup2 rw"
    files = {f"c g/{folder}/cpu.max": f"{quota or 'max'} 100000" for folder, quota in quotas.items()}
    return files | {"cgroup": f"0::{path}", "mountinfo": mounts}


def version_1(quotas, path="/batch/job:7/step", root="/"):
    """As systemd mounts it, beside other controllers and a version 2 that has none."""
    mounts = f"31 21 0:27 {root} $/cpuset rw - cgroup cgroup rw,cpuset\n"
    mounts += f"32 21 0:28 {root} $/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
    mounts += f"33 21 0:29 {root} $/unified rw - cgroup2 cgroup2 rw"
    files = {f"cpu,cpuacct/{folder}/cpu.cfs_quota_us": str(quota or -1) for folder, quota in quotas.items()}
    files |= {f"cpu,cpuacct/{folder}/cpu.cfs_period_us": "100000" for folder in quotas}
    return files | {"cgroup": f"4:cpu,cpuacct:{path}\n3:cpuset:/other\n0::/other", "mountinfo": mounts}


@pytest.mark.parametrize("version", [version_1, version_2])
@pytest.mark.parametrize(
    ("quotas", "granted"),
    [
        ({"batch/job:7/step": 300_000}, 3),
        ({".": None, "batch": 800_000, "batch/job:7": 200_000, "batch/job:7/step": None}, 2),
        ({".": 500_000, "batch/job:7/step": 900_000}, 5),
        ({"batch": 250_000}, 3),
        ({"batch": 1000}, 1),
        ({"batch": 9_900_000}, 64),
        ({"batch": None, "other": 100_000, "batch/job:8": 100_000, "batch/job:7/step/task": 100_000}, 64),
    ],
)
def test_the_least_quota_on_the_way_to_the_root_counts(machine, version, quotas, granted):
    machine(version(quotas))
    assert granted_cores() == granted


@pytest.mark.parametrize("version", [version_1, version_2])
@pytest.mark.parametrize(
    ("path", "root", "granted"),
    [
        ("/docker/abc/inner", "/docker/abc", 2),
        ("/docker/abc", "/docker/abc", 4),
        ("/else", "/docker/abc", 64),
        ("/../inner", "/", 64),
    ],
)
def test_a_container_sees_only_its_own_part_of_the_tree(machine, version, path, root, granted):
    machine(version({".": 400_000, "inner": 200_000}, path, root))
    assert granted_cores() == granted


@pytest.mark.parametrize("spoilt", ["cgroup", "mountinfo", "c g/batch/cpu.max"])
@pytest.mark.parametrize("text", ["", "not what Linux writes", "1 0"])
def test_what_cannot_be_read_sets_no_limit(machine, spoilt, text):
    machine(version_2({"batch": 100_000}) | {spoilt: text})
    assert granted_cores() == 64


def test_the_default_number_of_threads_is_the_granted_one(machine):
    assert Threads().count == 64
    machine(version_2({"batch": 300_000}))
    assert Threads().count == 3


@pytest.mark.parametrize(("slurm", "granted"), [("3", 3), ("99", 64), ("", 64), ("0", 64), ("2(x4)", 64)])
@pytest.mark.parametrize("variable", ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"])
def test_slurm_may_grant_fewer_cores_than_the_machine_has(monkeypatch, variable, slurm, granted):
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "64")
    monkeypatch.setenv(variable, slurm)
    assert granted_cores() == granted
