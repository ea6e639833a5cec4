"""Ways into cardsim that several tests share."""

import os
import random
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import cardsim
from cardsim.cli import dealer as dealer_command
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.games.poker.notation.cards import CARD_LETTERS
from cardsim.jit import tables
from cardsim.study.reading import read_study
from cardsim.text.located import Source, Text, decode

ROOT = Path(__file__).parents[1]
SAMPLES = Path(os.environ.get("CARDSIM_SAMPLES", ROOT.parent / "shared" / "samples"))
COMMAND = [sys.executable, "-m", "cardsim"]
QUICK_TO_SOLVE = {
    "game": "bridge", "method": "sample", "predeal": "north SAKQJT98 east HAKQJT98 south DAKQJT98 west CAKQJT98",
    "condition": "hcp(north) + spades(north) > 17", "average": {"tricks": "tricks(east, spades)"}, "produce": 60,
}  # fmt: skip
"""With few cards left to chance, and long running suits, a deal takes the solver about a millisecond."""


def samples(folder):
    """Other people's input files, which are not part of the project. Without them a test is skipped."""
    path = SAMPLES / folder
    if not path.is_dir():
        pytest.skip(f"no samples: set CARDSIM_SAMPLES to a folder that holds {folder}")
    return path


def run_one(seed=1, **scenario):
    """The results of a study of one scenario, called `it`. It is sampled unless it says otherwise."""
    return cardsim.run({"seed": seed, "scenarios": [{"name": "it", "method": "sample", **scenario}]})


def planned(**scenario):
    return read_study({"scenarios": [{"method": "sample", **scenario}]}).scenarios[0]


def raw_deals(deals, key="a key", **scenario):
    """The card values of a scenario's first deals, a row for each, straight from the machine."""
    program = planned(**scenario, keep=1).plan.program
    return deal_chunk(Chunk(program, key, 0, deals, None, deals)).kept[:, 1:]


def forget_tables():
    """Make this process solve its slow tables again, as a new one would."""
    tables._recent_slow.clear()
    tables._in_memory.clear()


def cli(*arguments, env=None, **options):
    """Run the command to its end. It never shows a traceback."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=200,
        env=os.environ | (env or {}),
        **options,
    )
    assert "Traceback" not in done.stderr
    return done


def dealer(script, *flags):
    """What `cardsim dealer` prints for a script on its stdin, run in this process."""
    text = Text.of(Source(decode(script if isinstance(script, bytes) else script.encode()), "script"))
    read = dealer_command.read_file
    with mock.patch.object(dealer_command, "read_file", lambda path: read(path) if path else text):
        return CliRunner().invoke(dealer_command.dealer, list(map(str, flags)), catch_exceptions=False).stdout


def contents(folder):
    """All that users see in a results folder, but for the manifest, ready to be compared."""
    folder = Path(folder)
    paths = [*folder.glob("*.parquet"), *folder.glob("deals/*/*.parquet")]
    assert len(paths) >= 4
    read = {path.relative_to(folder).as_posix(): pq.ParquetFile(path).read().to_pydict() for path in paths}
    return read | {"report": (folder / "report.txt").read_text(encoding="utf-8")}


def assert_near(estimate, exact, trials):
    """A sampled share lies within 4.5 standard errors of the exact one."""
    assert abs(estimate - exact) <= 4.5 * (exact * (1 - exact) / trials) ** 0.5 + 1e-12


def spots_study():
    """Rows that go through batches of two shapes, and one with a range, which does not."""
    chance = random.Random(1)
    deals = ("".join(chance.sample(CARD_LETTERS, 6 + number % 2)) for number in range(300))
    rows = [{"hero": cards[:4], "villain": cards[4:8], "board": cards[8:]} for cards in deals]
    rows.insert(100, {"hero": "QQ+", "villain": "AsKs", "board": "2c3c4d"})
    spots = {"name": "spots", "game": "poker", "rows": rows, "players": ["${hero}", "${villain}"], "board": "${board}"}
    return {"seed": 1, "scenarios": [spots]}


def mixed_study(trials=3_000_000, seed=7):
    """Each limit that gives fixed digits, an enumeration, kept deals, groups, a sweep and a failure."""
    bridge = {"game": "bridge", "method": "sample", "average": {"partner": "hcp(south)"}}
    return {
        "seed": seed,
        "defaults": {"trials": trials},
        "scenarios": [
            {"name": "holdem", "game": "poker", "players": ["AsAh", "random", "${rival}"], "by": "rank(p1)", "keep": 30,
             "sweep": {"rival": ["KsKh", "7d2c"]}},
            {"name": "course", "game": "poker", "hands": "As Kh ?0 ?1 ?2\nAc Kc ?2 ?3 ?4 ?5 ?6 ?7 ?8"},
            {"name": "listed", "game": "poker", "players": ["AA,KQs:0.5", "77+"], "board": "Ks7d2h", "method": "exact",
             "average": {"made": "rank(p2, turn)"}},
            {"name": "rare", **bridge, "condition": "hcp(north) >= 25", "keep": 100_000,
             "frequency": {"fit": ["spades(north)", {"of": "spades(south)", "from": 2, "to": 5}]}},
            {"name": "produced", **bridge, "condition": "spades(north) >= 8", "produce": 5000, "keep": 4000,
             "trials": None},
            {"name": "precise", **bridge, "precision": 0.004, "by": ["spades(north)", "hearts(north)"]},
            {"name": "fails", **bridge, "condition": "100 / (hcp(north) - 29) < 0", "trials": 10**8, "keep": 5},
        ],
    }  # fmt: skip
