"""Rare and exact bridge, on one core."""

import logging
import statistics
from collections.abc import Iterator
from pathlib import Path

import cardsim
from benchmarks.long_scripts import DEALS, sample_scripts
from benchmarks.measuring import (
    Figure,
    command_rate,
    on_one_core,
    our_seconds,
    peak_megabytes,
    rate,
    run_arguments,
    scaled,
    timed,
)
from benchmarks.peers import release_seconds
from cardsim.model.plan import Plan
from cardsim.study.reading import read_study

_EVERY_HONOUR = " and ".join(f"(hascard(north, {rank}{suit}) or hcp(north) > 9)" for rank in "AKQJT" for suit in "SHDC")


def _long_run(script: Path) -> dict[str, object]:
    return {"game": "bridge", "file": str(script), "method": "sample", "keep": 0}


def _plans() -> dict[Path, tuple[Plan, float]]:
    """Each script's plan for a long run, and the time that it took."""
    logging.disable(logging.WARNING)
    plans, studies = {}, []
    for script in sample_scripts():
        study = {"scenarios": [_long_run(script) | {"trials": DEALS}]}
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
def partnership() -> Iterator[Figure]:
    """A condition that narrows no single seat. Whole commands."""
    scenario = {"game": "bridge", "method": "sample", "condition": "hcp(north) + hcp(south) >= 33"}
    rates = [
        (command_rate(our_seconds, scenario, "produce", 2e7), command_rate(release_seconds, scenario, "produce", 1e6))
        for _ in range(3)
    ]
    ours, theirs = map(statistics.median, zip(*rates, strict=True))
    measured = f"{ours / theirs:.0f}x the release ({ours / 1e6:.1f} M matches/s)"
    yield Figure(scenario["condition"], measured, "10x", ours >= 10 * theirs)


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
