"""Whole commands that should answer at once, and first runs, which compile their kernels."""

import statistics
import subprocess
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.dealing import CONFIGS
from benchmarks.measuring import (
    COMMAND,
    Figure,
    command_seconds,
    new_folder,
    numba_seconds,
    on_one_core,
    our_seconds,
    scaled,
    timed,
)
from benchmarks.peers import release_seconds
from cardsim.games import GAMES

_BOARDS = ["dealer", "-p", 40, CONFIGS / "stayman.dlr"]
_COURSE = ["poker", CONFIGS / "three_hands.txt"]


def _within(work: str, seconds: float, most: float) -> Figure:
    return Figure(work, f"{seconds:.2f} s", f"{scaled(most):.2f} s", seconds < scaled(most))


def _refusal_seconds(command: str, name: str, content: str) -> float:
    path = new_folder() / name
    path.write_text(content)

    def refuse() -> None:
        done = subprocess.run([*COMMAND, command, path], capture_output=True, text=True, check=False)
        if done.returncode != 2 or "hpc" not in done.stderr:
            raise RuntimeError(f"the mistake in {name} was not reported: {done.stderr}")

    return statistics.median(timed(refuse) for _ in range(7))


@on_one_core
def start() -> Iterator[Figure]:
    """With the kernels cached. The mistake in the study comes after the scenarios of the demo."""
    yield Figure("import numba, which scales the targets", f"{numba_seconds():.2f} s")
    yield _within("cardsim --help", command_seconds([*COMMAND, "--help"], 7), 0.2)
    study = (CONFIGS / "demo.yaml").read_text().replace("three_hands.txt", str(CONFIGS / "three_hands.txt"))
    study += "  - {game: bridge, condition: hpc(north) > 9}\n"
    yield _within("a mistake in a study", _refusal_seconds("run", "study.yaml", study), 0.5)
    yield _within("a mistake in a script", _refusal_seconds("dealer", "script", "condition hpc(north) > 9"), 0.5)
    for work, arguments in (
        ("cardsim dealer, 40 boards", _BOARDS),
        ("cardsim poker", _COURSE),
        ("cardsim solve", ["solve", 1, 3, 4, 6, "--target", 24]),
    ):
        yield _within(work, command_seconds([*COMMAND, *arguments], 7), 1)


@on_one_core
def first_runs() -> Iterator[Figure]:
    """Each with an empty kernel cache."""
    studies = {"the demo": CONFIGS / "demo.yaml"} | {
        f"the {name} starter": game.starter for name, game in GAMES.items()
    }
    commands: dict[str, list[Any]] = {
        "cardsim poker": _COURSE,
        "cardsim dealer": _BOARDS,
        "cardsim equity": ["equity", "AsAh", "QQ+,AKs"],
        **{name: ["run", study, "--out", new_folder()] for name, study in studies.items()},
    }
    for work, arguments in commands.items():
        seconds = command_seconds([*COMMAND, *arguments], NUMBA_CACHE_DIR=str(new_folder()))
        yield _within(f"first run: {work}", seconds, 15)


def first_demo() -> Iterator[Figure]:
    """The demo with an empty kernel cache and two workers, in turns with the release."""

    def seconds(run: Callable[..., float]) -> float:
        arguments = ["run", CONFIGS / "demo.yaml", "--workers", 2, "--out", new_folder()]
        return run(arguments, NUMBA_CACHE_DIR=str(new_folder()))

    turns = [(seconds(our_seconds), seconds(release_seconds)) for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*turns, strict=True))
    most = scaled(7, stated_for=0.45)
    measured = f"{ours:.1f} s, and the release {theirs:.1f} s"
    yield Figure("first run: the demo, on two cores", measured, f"{most:.1f} s", ours < most)
