"""Double-dummy questions on one core, beside endplay's batch functions on the same deals and beside the release."""

import statistics
from collections.abc import Callable, Iterator
from typing import Any

import cardsim
from benchmarks.dealing import CONFIGS
from benchmarks.measuring import (
    COMMAND,
    Figure,
    MissingPeerError,
    command_seconds,
    new_folder,
    on_one_core,
    run_arguments,
    timed,
)
from benchmarks.peers import release_seconds
from cardsim.games.bridge.notation import SEATS
from cardsim.games.bridge.solver.processes import end_idle_processes
from cardsim.jit.answers import forget_answers
from cardsim.study.reading import read_study

_BATCH = 200
"""The most deals that endplay's batch functions take."""


def _example(name: str, matches: int) -> dict[str, Any]:
    scenario: dict[str, Any] = read_study(CONFIGS / "bridge" / f"{name}.yaml").source["scenarios"][0]
    return scenario | {"produce": matches}


def _run(scenario: dict[str, Any]) -> cardsim.Results:
    forget_answers()
    return cardsim.run({"seed": 1, "scenarios": [scenario]}, workers=1)


def _beside_endplay(work: str, scenario: dict[str, Any], batch: Callable[[list[Any]], object], target: float) -> Figure:
    from endplay.types import Deal, Player

    dealt = {key: value for key, value in scenario.items() if key not in ("average", "leads")}
    hands = _run(dealt | {"name": "it", "keep": scenario["produce"]}).deals("it")[list(SEATS)].to_numpy()
    deals = [Deal("N:" + " ".join(one), first=Player.west) for one in hands]
    _run(scenario | {"produce": 1})
    turns = [(timed(lambda: batch(deals)), timed(lambda: _run(scenario))) for _ in range(3)]
    theirs, ours = map(statistics.median, zip(*turns, strict=True))
    measured = f"{theirs / ours:.2f}x endplay ({1000 * ours / len(deals):.0f} ms a deal)"
    return Figure(work, measured, f"{target}x", theirs >= target * ours)


@on_one_core
def solver() -> Iterator[Figure]:
    """From the study to the tables."""
    try:
        from endplay import _dds
        from endplay.dds import calc_all_tables
        from endplay.dds.solve import SolveMode, solve_all_boards
    except ImportError:
        raise MissingPeerError("endplay is missing: pip install '.[dds]'") from None
    _dds.SetMaxThreads(1)
    end_idle_processes()  # they may run on any core

    def counts(deals: list[Any]) -> object:
        return solve_all_boards(deals, SolveMode.OptimalOne)

    any_deals, leads = {"game": "bridge", "method": "sample", "produce": _BATCH}, _example("opening_lead", _BATCH)
    in_3nt = {key: value for key, value in leads.items() if key != "leads"}
    yield _beside_endplay("tricks in one contract", any_deals | {"average": "dds(south, notrump)"}, counts, 0.9)
    yield _beside_endplay("whole tables", any_deals | {"average": "par(NS)", "produce": 40}, calc_all_tables, 0.9)
    yield _beside_endplay("whether 3NT makes", in_3nt | {"average": "tricks(south, notrump) >= 9"}, counts, 2.3)
    defeats = leads | {"leads": leads["leads"] | {"only": "defeats"}}
    yield _beside_endplay("which leads beat it", defeats, solve_all_boards, 5)
    yield _beside_endplay("the full table of leads", leads, solve_all_boards, 0.95)


@on_one_core
def strategies() -> Iterator[Figure]:
    """Whole commands. The release has no comparisons, so it averages each pair's IMPs. It gets other deals."""
    ours = _example("pass_stayman_or_invite", 1000)
    played = {
        name: f"score(nv, x{name}, tricks(north, {'spades' if 'S' in name else 'notrump'}))"
        for name in ("1N", "2N", "3N", "3S", "4S")
    }
    invite = f"(hcp(north) >= 16 ? {played['3N']} : {played['2N']})"
    stayman = f"(spades(north) >= 4 ? (hcp(north) >= 16 ? {played['4S']} : {played['3S']}) : {invite})"
    pairs = [(played["1N"], stayman), (played["1N"], invite), (stayman, invite)]
    theirs = {"game": "bridge", "predeal": "south SKJ84, HQ73, DQ952, C86", "produce": ours["produce"]}
    theirs["condition"] = "hcp(north) >= 15 and hcp(north) <= 17 and shape(north, any 4333 + any 4432 + any 5332)"
    theirs["average"] = {f"pair {number}": f"imps({a} - {b})" for number, (a, b) in enumerate(pairs)}
    command_seconds([*COMMAND, *run_arguments(ours | {"produce": 1})])
    release_seconds(run_arguments(theirs | {"produce": 1}))
    seconds, before = command_seconds([*COMMAND, *run_arguments(ours)]), release_seconds(run_arguments(theirs))
    measured = f"{before / seconds:.2f}x the release ({seconds:.0f} against {before:.0f} s)"
    yield Figure("pass, Stayman or invite", measured, "1.3x", before >= 1.3 * seconds)


@on_one_core
def new_measure() -> Iterator[Figure]:
    """Whole commands, into one folder."""
    scenario, out = (
        {"game": "bridge", "method": "sample", "trials": 2000, "average": "tricks(south, 3NT)"},
        new_folder(),
    )

    def seconds(**more: str) -> float:
        return command_seconds([*COMMAND, *run_arguments(scenario | more)[:-1], out])

    first, later = seconds(), statistics.median(seconds(by=f"{suit}(south)") for suit in ("spades", "hearts", "clubs"))
    measured = f"{first / later:.0f}x as fast ({later:.1f} against {first:.0f} s)"
    yield Figure("2,000 solves, with a new measure", measured, "20x", first >= 20 * later)
