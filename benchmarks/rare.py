"""Rare and exact bridge, on one core."""

import contextlib
import logging
import math
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

import cardsim
from benchmarks.measuring import (
    COMMAND,
    Figure,
    MissingPeerError,
    command_seconds,
    for_processor,
    new_folder,
    on_one_core,
    peak_megabytes,
    rate,
    run_arguments,
    scaled,
    timed,
)
from benchmarks.peers import debian_dealer
from cardsim.model.plan import Plan
from cardsim.study.reading import read_study
from tests.oracles import debian
from tests.support import SAMPLES

_DEALS = 5_000_000_000
_PATIENCE_SECONDS = 15
_SHARE_RUN = 0.56
"""Only so many scripts are run, those that draw the fewest deals, and a longer run is ended. The others count as
standing still, so the true median is at least the one that is shown."""
_EVERY_HONOUR = " and ".join(f"(hascard(north, {rank}{suit}) or hcp(north) > 9)" for rank in "AKQJT" for suit in "SHDC")


def _scripts() -> list[Path]:
    debian_dealer()
    if not (SAMPLES / "dealer-scripts").is_dir():
        raise MissingPeerError("set CARDSIM_SAMPLES to a folder that holds dealer-scripts")
    return [script for script in debian.scripts(SAMPLES / "dealer-scripts") if debian.can_run(script.read_bytes())]


def _long_run(script: Path) -> dict[str, object]:
    return {"game": "bridge", "file": str(script), "method": "sample", "keep": 0}


def _plans() -> dict[Path, tuple[Plan, float]]:
    """Each script's plan for a long run, and the time that it took."""
    logging.disable(logging.WARNING)
    plans, studies = {}, []
    for script in _scripts():
        study = {"scenarios": [_long_run(script) | {"trials": _DEALS}]}
        seconds = timed(lambda study=study: studies.append(read_study(study)))
        plans[script] = studies.pop().scenarios[0].plan, seconds
    logging.disable(logging.NOTSET)
    return plans


@on_one_core
def direct() -> Iterator[Figure]:
    """Two rare conditions, from the study to the tables; and the planning of every script."""
    for work, condition in (
        ("hcp(north) >= 30", "hcp(north) >= 30"),
        ("a 7-6 two-suiter opposite 20 points", "shape(north, any 7600) and hcp(south) >= 20"),
    ):
        scenario = {"game": "bridge", "condition": condition}
        cardsim.run({"scenarios": [scenario | {"produce": 1000}]})
        speed = 1e7 / timed(lambda own=scenario: cardsim.run({"scenarios": [own | {"produce": 1e7}]}, workers=1))
        yield Figure(work, f"{speed / 1e6:.1f} M matches/s", "1 M/s", speed >= 1e6)
    times = {script: seconds for script, (_, seconds) in _plans().items()}
    median, worst = statistics.median(times.values()), max(times, key=times.get)
    peak = peak_megabytes(run_arguments(_long_run(worst) | {"trials": 2e7}))
    met = median < scaled(0.2) and times[worst] < scaled(3) and peak < 1000
    measured = f"{median:.2f} s and {times[worst]:.2f} s, {peak:.0f} MB"
    yield Figure("planning, median and worst", measured, f"{scaled(0.2):.2f} s, {scaled(3):.1f} s", met)


@on_one_core
def classes() -> Iterator[Figure]:
    """Exact answers, from the study to the tables."""
    for work, condition, most in (
        ("exact, one seat's shape and points", "shape(north, any 4333 + any 4432) and hcp(north) >= 15", 1),
        ("exact, one seat, the top five told apart", f"shape(north, any 5xxx) and {_EVERY_HONOUR}", 10),
    ):
        study = {"scenarios": [{"game": "bridge", "method": "exact", "condition": condition}]}
        count = read_study(study).scenarios[0].plan.size
        cardsim.run(study)
        seconds = timed(lambda study=study: cardsim.run(study, workers=1))
        yield Figure(work, f"{seconds:.2f} s for {count:,} classes", f"{scaled(most):.1f} s", seconds < scaled(most))


@on_one_core
def long_scripts() -> Iterator[Figure]:
    """Whole commands of 5e9 deals with the script's own actions. Matches go as deals do, so those are compared."""
    copy, ratios = new_folder() / "script", []
    copy.write_text("hcp(north) > 25 or hcp(south) > 25 action printpbn")
    command_seconds([*COMMAND, "dealer", "-g1e8", "-p1e8", copy])
    spans = {script: plan.program_at(_DEALS).block_deals for script, (plan, _) in _plans().items()}
    for script in sorted(spans, key=spans.get, reverse=True)[: round(_SHARE_RUN * len(spans))]:
        copy.write_bytes(debian.without_comments(script.read_bytes()))
        theirs = 200_000 / command_seconds([debian_dealer(), "-s1", "-g", 200_000, "-p", 200_000, copy])
        command = [*COMMAND, "dealer", "-R1", "-s1", f"-g{_DEALS}", f"-p{_DEALS}", str(copy)]
        silent, seconds = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}, math.inf
        with contextlib.suppress(subprocess.TimeoutExpired):
            seconds = timed(lambda: subprocess.run(command, check=True, timeout=_PATIENCE_SECONDS, **silent))  # noqa: B023
        ratios.append(_DEALS / seconds / theirs)
    median, target = statistics.median(ratios + [0] * (len(spans) - len(ratios))), for_processor(1000)
    measured = f"at least {median:,.0f}x dealer ({sum(map(bool, ratios))} finished)"
    yield Figure(f"5e9 deals, the median of {len(spans)} scripts", measured, f"{target:g}x", median >= target)


@on_one_core
def worst() -> Iterator[Figure]:
    """The script that gains least: of those that are drawn directly, the one that must draw the most."""
    spans = {script: plan.direct_program.block_deals for script, (plan, _) in _plans().items() if plan.plain_deals}
    scenario = _long_run(script := min(spans, key=spans.get))
    rate(scenario, 1e8)
    trials = round(30 * rate(scenario | {"direct": False}, 1e8))
    gain = rate(scenario, trials) / rate(scenario | {"direct": False}, trials)
    yield Figure(
        "the script that gains least, over 30 s",
        f"{gain:.2f}x the switch off ({script.name[:20]})",
        "0.9x",
        gain >= 0.9,
    )
