"""Find how many cores this process may use."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

MAX_WORKERS = 4096
"""The most threads that a user may ask for."""

_PROCESS = Path("/proc/self")
_QUOTA_FILES = {"cgroup": ("cpu.cfs_quota_us", "cpu.cfs_period_us"), "cgroup2": ("cpu.max",)}
"""For each version of cgroups, the files that hold a quota of processor time and then its period."""


def granted_cores() -> int:
    """The number of cores that this process may use: the least allowed by its affinity, its cgroups and Slurm."""
    import joblib

    # joblib knows the affinity, but only the quota at the top of /sys/fs/cgroup.
    limits: list[int] = [joblib.cpu_count(), *_cgroup_quotas()]
    # Slurm sets the first only for a job that gave --cpus-per-task, and not every cluster binds a job to its cores.
    slurm = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE", "")
    if slurm.isdecimal() and int(slurm):
        limits.append(int(slurm))
    return min(limits)


def _cgroup_quotas() -> Iterator[int]:
    """The CPU quotas of this process's cgroup and its ancestors, each rounded up to whole cores."""
    for version, folder in _cgroup_folders():
        with contextlib.suppress(OSError, ValueError):  # with no quota, the file is absent or says "max" or -1
            fields = b" ".join((folder / name).read_bytes() for name in _QUOTA_FILES[version]).split()
            quota, period = map(int, fields)
            if quota > 0 and period > 0:
                yield -(-quota // period)


def _cgroup_folders() -> Iterator[tuple[str, Path]]:
    """The version and folder of the cgroup that controls this process's CPU time, and of each mounted ancestor."""
    own = {}
    for line in _lines("cgroup"):
        if found := re.fullmatch(r"\d+:([^:]*):(.*)", line):
            controllers, path = found.groups()
            if not controllers or "cpu" in controllers.split(","):
                own["cgroup" if controllers else "cgroup2"] = PurePosixPath(path)
    for line in _lines("mountinfo"):
        # The fields are described in proc(5). A container often has only a subtree mounted, which starts at `root`.
        found = re.fullmatch(r"(?:\S+ ){3}(\S+) (\S+) .* - (cgroup2?) \S* (\S+)", line)
        if not found:
            continue
        root, mount_point, version, options = map(_unescaped, found.groups())
        if (
            version in own
            and own[version].is_relative_to(root)
            and (version == "cgroup2" or "cpu" in options.split(","))
        ):
            below = own[version].relative_to(root)
            if ".." not in below.parts:  # which would be outside this process's cgroup namespace
                yield from ((version, Path(mount_point, part)) for part in (below, *below.parents))


def _lines(name: str) -> list[str]:
    try:
        return os.fsdecode((_PROCESS / name).read_bytes()).split("\n")
    except OSError:  # only Linux has these files
        return []


def _unescaped(field: str) -> str:
    r"""The kernel writes a blank in a mount's path as `\040`."""
    return re.sub(r"\\([0-7]{3})", lambda found: chr(int(found[1], 8)), field)
