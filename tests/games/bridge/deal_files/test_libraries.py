"""Solved deals, kept deals and `distinct`."""

import json
import os

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from endplay.dds import calc_dd_table
from endplay.types import Deal, Denom, Player
from hypothesis import given, settings
from hypothesis import strategies as st

import cardsim
from cardsim import InputError
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.errors import RunError
from cardsim.games.bridge.deal_files import first_copies, kept, open_deals, zrd
from cardsim.games.bridge.dealing.file_deals import file_deals
from cardsim.games.bridge.kernels.declarations import WINDOW_DEALS
from cardsim.games.bridge.notation import write_holding
from cardsim.query.compiling.assembly import Assembler
from cardsim.query.compiling.graph import Graph
from tests.oracles import libraries
from tests.support import ROOT, cli, contents, dealer, planned, run_one, samples

DEALS = libraries.random_deals(1500)
SEPARATOR = bytes(3) + b"\xf0" + b"a header, not deals"
WRITERS = {"d.zrd": libraries.zrd, "gib.txt": libraries.gib, "listed.txt": libraries.listed}
HANDS = ["north", "east", "south", "west"]


def source_and_program(path, *, distinct=False):
    graph = Graph()
    source, _ = file_deals(graph, open_deals(path, distinct=distinct), distinct=distinct)
    assembler = Assembler(graph, source.cards)
    assembler.count_matches()
    assembler.keep([*source.cards, *(source.known_tricks or ())])
    return source, assembler.finish()


def dealt(program, start, stop):
    return deal_chunk(Chunk(program, "key", start, stop, None, stop)).kept[:, 1:]


def loaded(path, **options):
    source, program = source_and_program(path, **options)
    return dealt(program, 0, source.size).tolist()


def rows(deals):
    return [[*libraries.holdings(seats), *tricks] for seats, tricks in deals]


def long_library(copies=50):
    """Several windows, with separators that shift them."""
    return (SEPARATOR + libraries.zrd(DEALS)) * copies


@pytest.mark.parametrize("name", WRITERS)
def test_deals_and_tricks_are_as_written(write, name):
    path = write(WRITERS[name](DEALS), name)
    assert loaded(path) == rows(DEALS)
    assert {(one.low, one.high) for one in source_and_program(path)[0].known_tricks} == {(0, 13)}


@pytest.mark.parametrize("name", ["rpdd_10First.zrd", "rpdd_10First.txt", "sol10.txt"])
def test_other_peoples_libraries_agree_with_the_solver(name):
    found = loaded(samples("deal-libraries") / name)
    assert len(found) == 10
    for row in found[1:3]:
        hands = (".".join(map(write_holding, row[first : first + 4])) for first in range(0, 16, 4))
        table = calc_dd_table(Deal(f"N:{' '.join(hands)}"))
        assert row[16:] == [table[Denom(strain), Player(seat)] for strain in range(5) for seat in range(4)]


@pytest.mark.parametrize("name", ["d.zrd", "gib.txt"])
@pytest.mark.parametrize("entry", [0, 7, 13, 18])
def test_only_an_entry_that_some_deal_lacks_may_be_unknown(write, name, entry):
    deals = [DEALS[0], (DEALS[1][0], [15 if place == entry else 6 for place in range(20)])]
    path = write(WRITERS[name](deals), name)
    assert loaded(path) == rows(deals)
    assert [place for place, one in enumerate(source_and_program(path)[0].known_tricks) if one.high == 15] == [entry]


@pytest.mark.parametrize("name", ["d.zrd", "listed.txt"])
def test_a_table_of_zeros_is_unknown(write, name):
    unsolved = (DEALS[1][0], [0] * 20)
    assert loaded(write(WRITERS[name]([DEALS[0], unsolved]), name)) == rows([DEALS[0], (unsolved[0], [15] * 20)])
    assert source_and_program(write(WRITERS[name]([unsolved]), name))[0].known_tricks is None


def test_any_range_of_a_long_library_can_be_dealt_in_any_order(write):
    source, program = source_and_program(write(long_library(), "long.ZRD"))
    expected = np.tile(rows(DEALS), (50, 1))
    assert source.size == len(expected) > 2 * WINDOW_DEALS
    for start, stop in [(70_000, 75_000), (5, 9), (WINDOW_DEALS - 3, WINDOW_DEALS + 2000), (0, 75_000)]:
        assert np.array_equal(dealt(program, start, stop), expected[start:stop])


def test_threads_shards_and_a_resumed_run_agree(write, tmp_path):
    write(long_library(), "long.zrd")
    scenario = {"name": "it", "game": "bridge", "deals": "long.zrd", "condition": "hcp(north) > 14", "keep": 9000}
    scenario["frequency"] = "spades(south)"
    study = write(json.dumps({"seed": 1, "scenarios": [scenario]}))
    whole = contents(cardsim.run(study, tmp_path / "whole", workers=3).folder)
    assert whole["scenarios.parquet"]["deals"] == [75_000]
    assert (tmp_path / "whole" / "manifest.json").stat().st_size < 5000

    shorter = write(json.dumps({"seed": 1, "scenarios": [scenario | {"trials": 40_001}]}), "shorter.yaml")
    cardsim.run(shorter, tmp_path / "resumed")
    assert contents(cardsim.run(study, tmp_path / "resumed", workers=1).folder) == whole

    for shard in ("0/2", "1/2"):
        assert cli("run", study, "--out", tmp_path / "shards", "--shard", shard).returncode == 0
    assert cli("merge", tmp_path / "shards").returncode == 0
    assert contents(tmp_path / "shards") == whole


def test_other_tricks_for_the_same_deals_are_other_work(write):
    for name, writer in WRITERS.items():
        tables = ([(DEALS[0][0], [taken] * 20)] for taken in (5, 6))
        assert (
            len({file_deals(Graph(), open_deals(write(writer(one), name)), distinct=False)[1] for one in tables}) == 2
        )


def test_a_library_that_changes_or_goes_during_a_run(write):
    path = write(long_library(), "d.zrd")
    _, program = source_and_program(path)
    first = dealt(program, 0, 10)
    for other in (long_library()[46:], long_library(1)):
        path.write_bytes(other)
        with pytest.raises(RunError, match=r"d\.zrd' has changed since the run began"):
            dealt(program, 40_000, 40_010)
    path.unlink()
    with pytest.raises(RunError, match="every worker must find it at that path"):
        dealt(program, 40_000, 40_010)
    path.write_bytes(long_library())
    assert np.array_equal(dealt(program, 0, 10), first)


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize(
    ("last", "message"),
    [
        (libraries.zrd(DEALS[:1])[:20], "record 45,031 is cut short: it has 20 of its 23 bytes"),
        (
            libraries.record([0] * 14 + [1] * 12 + [2, 3] * 13, [7] * 20),
            "record 45,031 is not a deal: it gives north 14",
        ),
        (libraries.record([0, 1] * 14 + [2, 3] * 12, [7] * 20), "record 45,031 is not a deal"),
        (libraries.record([0, 2] * 14 + [1, 3] * 12, [7] * 20), "record 45,031 is not a deal"),
        (libraries.record([0, 1] * 12 + [2, 3] * 14, [7] * 20), "record 45,031 is not a deal"),
        (libraries.record(DEALS[0][0], [7] * 15 + [14] + [7] * 4), "record 45,031 gives a declarer 14 tricks"),
    ],
    ids=range(6),
)
def test_a_bad_record_is_named(write, last, message, distinct):
    path = write(long_library(30) + last, "d.zrd")
    with pytest.raises(InputError, match=rf"cannot read '.*d\.zrd': {message}"):
        run_one(game="bridge", deals=path, distinct=distinct)


def test_a_library_that_is_empty_missing_or_too_large(write, tmp_path, monkeypatch):
    monkeypatch.setattr(zrd, "MAX_RECORDS", 2)
    for path, message in [
        (write(SEPARATOR, "none.zrd"), "it has no deals"),
        (tmp_path / "missing.zrd", "No such file"),
        (write(libraries.zrd(DEALS[:3]), "large.zrd"), "it has 3 records, and a library may have 2"),
    ]:
        with pytest.raises(InputError, match=message):
            open_deals(path)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (libraries.gib(DEALS[:1])[:-2], "needs 20 digits"),
        (libraries.gib(DEALS[:1])[:-2] + "E", "needs 20 digits"),
        (libraries.gib(DEALS[:1])[:60], "is not a solved deal"),
        (libraries.listed(DEALS[:1])[:-3] + "14", "needs 20 numbers"),
    ],
    ids=range(4),
)
def test_a_damaged_solved_line_is_named(write, line, message):
    with pytest.raises(InputError, match=f"gib.txt:4: .*{message}"):
        loaded(write(f"# solved\n{libraries.gib(DEALS[1:3])}{line}\n", "gib.txt"))


@settings(max_examples=60 * int(os.environ.get("CARDSIM_FUZZ", "1")))
@given(st.sampled_from(["d.zrd", "d.parquet"]), st.floats(0, 1), st.binary(max_size=24), st.booleans(), st.booleans())
def test_any_damage_gives_deals_or_an_error(tmp_path_factory, name, place, damage, overwrites, distinct):
    path = tmp_path_factory.getbasetemp() / name
    if name == "d.zrd":
        path.write_bytes(libraries.zrd(DEALS[:3]))
    else:
        pq.write_table(pa.table({name: [libraries.hand(DEALS[0][0], seat)] for seat, name in enumerate(HANDS)}), path)
    content = path.read_bytes()
    start = int(place * len(content))
    path.write_bytes(content[:start] + damage + content[start + len(damage) * overwrites :])
    try:
        found = loaded(path, distinct=distinct)
    except InputError as error:
        found, message = None, str(error)
    if found is None:
        assert name in message
    else:
        assert {sum(map(int.bit_count, row[first : first + 4])) for row in found for first in range(0, 16, 4)} == {13}


@pytest.mark.parametrize("name", WRITERS)
def test_distinct_keeps_the_first_copies(write, name, monkeypatch):
    monkeypatch.setattr(first_copies, "_PART_DEALS", 200)
    repeats = [(seats, [1] * 20) for seats, _ in DEALS[:100]] * 9
    path = write(WRITERS[name]([*DEALS[:100], *repeats, *DEALS[50:300]]), name)
    assert loaded(path, distinct=True) == rows(DEALS[:300])

    scenario = {"game": "bridge", "deals": path}
    results = cardsim.run({"scenarios": [scenario | {"name": "a", "distinct": True}, scenario | {"name": "b"}]})
    assert list(results.scenarios["deals"]) == [300, 1250]
    assert "Generated 300 hands" in dealer("", "--input-deals", path, "--distinct", "--strict")


def test_distinct_deals_that_fill_several_windows(write):
    deals = np.random.default_rng(1).permuted(np.tile(np.arange(52, dtype=np.uint8) % 4, (40_000, 1)), axis=1)
    cards = (deals.reshape(-1, 13, 4) << np.arange(0, 8, 2)).sum(axis=2).astype(np.uint8)
    records = np.hstack([cards, np.full((len(deals), 10), 0x67, np.uint8)])
    expected = loaded(write(records.tobytes(), "once.zrd"))
    assert loaded(write(np.repeat(records, 2, axis=0).tobytes() * 2, "often.zrd"), distinct=True) == expected


def test_deals_that_share_a_sort_key_stay_apart():
    key, rest = np.zeros(5, np.uint64), np.array([8, 9, 8, 9, 7], np.uint64)
    assert sorted(first_copies._without_repeats([(key, rest, np.arange(5))])[2]) == [0, 1, 4]


def test_distinct_needs_a_file():
    with pytest.raises(InputError, match="--distinct needs --input-deals"):
        dealer("", "--distinct")


def test_kept_deals_are_read_back(tmp_path, monkeypatch):
    strong = {"name": "strong", "game": "bridge", "condition": "hcp(north) > 19", "produce": 30, "keep": 30}
    poker = {"name": "poker", "game": "poker", "players": ["AsAh", "random"], "trials": 10, "keep": 5}
    first = cardsim.run({"seed": 1, "scenarios": [strong, poker]}, tmp_path / "one").deals("strong")[HANDS]
    scenario_folder = tmp_path / "one" / "deals" / "strong"
    for path in (tmp_path / "one", scenario_folder, scenario_folder / "deals.parquet"):
        assert run_one(game="bridge", deals=path, keep=99).deals("it")[HANDS].equals(first)
    assert f"n {first['north'][29]} " in dealer("action printoneline", "--input-deals", tmp_path / "one")

    cardsim.run({"scenarios": [strong, strong | {"name": "other"}]}, tmp_path / "two")
    monkeypatch.setattr(kept, "MAX_KEPT_DEALS", 29)
    for path, message in [
        (tmp_path / "two", r"\(other, strong\); name the file of one, as in '.*two/deals/other/deals.parquet'"),
        (tmp_path, "this folder has no kept bridge deals"),
        (tmp_path / "one" / "deals" / "poker" / "deals.parquet", "it needs the columns north"),
        (tmp_path / "one", "it has 30 deals, and may have 1 to 29"),
    ]:
        with pytest.raises(InputError, match=message):
            run_one(game="bridge", deals=path)


@pytest.mark.parametrize("separator", [";", "\t", ", "])
def test_a_list_of_tricks_may_have_other_separators(write, separator):
    assert loaded(write(libraries.listed(DEALS[:3]).replace(",", separator), "d.txt")) == rows(DEALS[:3])


@pytest.mark.parametrize("name", WRITERS)
def test_a_files_tricks_are_used_as_they_stand(write, name):
    scenario = {"game": "bridge", "deals": write(WRITERS[name](DEALS[:50]), name), "average": "tricks(west, diamonds)"}
    assert not planned(**scenario).plan.program.slow
    assert run_one(**scenario).averages["mean"][0] == pytest.approx(np.mean([tricks[11] for _, tricks in DEALS[:50]]))


def test_only_the_tricks_that_a_library_lacks_are_solved(write):
    a_suit_each = [seat for seat in range(4) for _ in range(13)]
    path = write(libraries.zrd([(a_suit_each, [5] * 20), (a_suit_each, [15] * 20), (a_suit_each, [0] * 20)]), "d.zrd")
    kept_deals = run_one(game="bridge", deals=path, average={"taken": "tricks(north, spades)"}, keep=3).deals("it")
    assert list(kept_deals["taken"]) == [5, 13, 13]


def test_the_study_of_evaluators_finds_the_one_that_the_tricks_follow(write):
    def points(seats):
        return sum(max(4 - card % 13, 0) for card, seat in enumerate(seats) if seat in (0, 2))

    write(libraries.zrd((seats, [min(points(seats) // 3 + 1, 13)] * 20) for seats, _ in DEALS), "rpdd.zrd")
    study = write((ROOT / "configs" / "bridge" / "evaluators.yaml").read_bytes())
    results = cardsim.run(study, study.parent / "out")
    found = {name: results.correlation(name)["correlation"][0] for name in results.frequencies["measure"].unique()}
    assert (len(found), max(found, key=found.get), min(found, key=found.get)) == (5, "hcp", "losers")
