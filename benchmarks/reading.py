"""Reading and planning large studies: tables of rows, long spans, and work that scenarios share."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

from benchmarks.measuring import (
    COMMAND,
    Figure,
    command_seconds,
    new_folder,
    on_one_core,
    peak_megabytes,
    run_arguments,
    timed,
)
from benchmarks.peers import release_seconds
from cardsim.study.reading import read_study

_PACK = [rank + suit for rank in "AKQJT98765432" for suit in "shdc"]


def _reading(work: str, scenario: dict[str, Any]) -> Figure:
    """The time until a study can be dealt, which includes planning its first 200 scenarios."""
    read_study({"scenarios": [scenario]})
    seconds = timed(lambda: read_study({"scenarios": [scenario]}))
    return Figure(work, f"{seconds:.2f} s", "1 s", seconds < 1)


@on_one_core
def reading() -> Iterator[Figure]:
    """The six tight ranges clash so often that each flop's program has a table of several megabytes."""
    rng, folder = random.Random(1), new_folder()
    spots = ("".join(rng.sample(_PACK, 7)) for _ in range(100_000))
    (folder / "spots.csv").write_text("a,b,flop\n" + "".join(f"{one[:4]},{one[4:8]},{one[8:]}\n" for one in spots))
    poker = {"game": "poker", "players": ["${a}", "${b}"], "board": "${flop}"}
    yield _reading("read and check 100,000 rows", poker | {"rows": str(folder / "spots.csv")})
    yield _reading("read and check a span of 2e6", {"game": "bridge", "replicate": "${k}", "sweep": {"k": "1..2e6"}})

    flops = list(map("".join, itertools.islice(itertools.combinations(_PACK[20:], 3), 150)))
    clashing = poker | {"players": ["TT+,AQs+,AKo"] * 6, "trials": 1e5, "sweep": {"flop": flops}}
    peak = peak_megabytes(["check", run_arguments(clashing)[1]])
    yield Figure("check clashing ranges on 150 flops", f"{peak:.0f} MB", "600 MB", peak < 600)

    (folder / "deals.pbn").write_text("".join(_pbn_deal(rng) for _ in range(10_000)))
    sweep: dict[str, Any] = {"game": "bridge", "deals": str(folder / "deals.pbn"), "average": "hcp(north) > ${k}"}
    sweep["sweep"] = {"k": list(range(5, 25))}
    # The first run of each compiles its kernels.
    command_seconds([*COMMAND, *run_arguments(sweep | {"sweep": {"k": [1]}})])
    release_seconds(run_arguments(sweep | {"sweep": {"k": [1]}}))
    ours, theirs = command_seconds([*COMMAND, *run_arguments(sweep)]), release_seconds(run_arguments(sweep))
    yield Figure("20 scenarios on a file of 10,000 deals", f"{ours:.1f} s, {theirs / ours:.1f}x the release")


def _pbn_deal(rng: random.Random) -> str:
    pack = rng.sample(_PACK, 52)
    hands = (sorted(pack[start : start + 13], key=_PACK.index) for start in range(0, 52, 13))
    written = (".".join("".join(card[0] for card in hand if card[1] == suit) for suit in "shdc") for hand in hands)
    return f'[Deal "N:{" ".join(written)}"]\n\n'
