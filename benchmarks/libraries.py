"""Studies over a large library of solved deals."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import cardsim
from benchmarks.measuring import Figure, new_folder, on_one_core, peak_megabytes, run_arguments, timed

_DEALS = 10 * 2**20
_SAMPLE_DEALS = 2**16


def _write_library(path: Path, copies: int) -> None:
    """Repeat a sample of random deals. Their tricks are made up, which makes no difference to the speed."""
    chance = np.random.default_rng(1)
    seats = chance.permuted(np.tile(np.arange(52) % 4, (_SAMPLE_DEALS, 1)), axis=1)
    cards = (seats.reshape(-1, 13, 4) << np.arange(0, 8, 2)).sum(axis=2)
    tricks = chance.integers(1, 14, (_SAMPLE_DEALS, 10, 2)) @ [1, 16]
    sample = np.hstack([cards, tricks]).astype(np.uint8).tobytes()
    with path.open("wb") as file:
        file.writelines(sample for _ in range(copies))


@on_one_core
def library() -> Iterator[Figure]:
    """The time is from the study to its tables, and includes checking every record."""
    path = new_folder() / "library.zrd"
    scenario = {"game": "bridge", "deals": str(path), "condition": "hcp(north) + hcp(south) >= 25"}
    scenario["average"] = "tricks(south, notrump)"
    _write_library(path, 1)
    cardsim.run({"scenarios": [scenario]})
    _write_library(path, _DEALS // _SAMPLE_DEALS)
    rate = _DEALS / timed(lambda: cardsim.run({"scenarios": [scenario]}, workers=1))
    yield Figure("tricks over 10 million library deals", f"{rate / 1e6:.1f} M deals/s", "10 M deals/s", rate >= 1e7)
    peak = peak_megabytes(run_arguments(scenario))
    yield Figure("its memory", f"{peak:.0f} MB", "400 MB", peak < 400)
    path.unlink()
