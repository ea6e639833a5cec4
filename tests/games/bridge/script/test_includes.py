"""`include`, from each place that reads a script."""

import json
import shutil
from fractions import Fraction

import pytest

import cardsim
from cardsim import InputError
from cardsim.games.bridge.script.includes import MAX_DEPTH, MAX_FILES
from cardsim.games.bridge.script.statements import read_script
from cardsim.runs.exporting import export_boards
from cardsim.study.reading import read_study, read_study_or_script, restore_study
from cardsim.text.located import read_file
from tests.support import ROOT, cli, contents, dealer

FILES = {
    "scripts/main.dlr": 'include "../lib/bids.dlr" include "points.dlr"\nstrong($0) produce 3 action printoneline',
    "lib/bids.dlr": 'include "../scripts/points.dlr"\ntitle "Bids" strong(seat) = hcp(seat) >= enough # no line end',
    "scripts/points.dlr": "enough = $1",
}
IN_ONE = "condition hcp(west) >= 19 produce 3 action printoneline"
PARAMS = {0: "west", 1: "19"}


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Write files in the current folder, and give the first one's path."""
    monkeypatch.chdir(tmp_path)

    def write(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return (tmp_path / next(iter(texts))).relative_to(tmp_path)

    return write


def read(path):
    return read_script(read_file(path), PARAMS)


def study(file="scripts/main.dlr"):
    return {"seed": 1, "scenarios": [{"name": "it", "game": "bridge", "file": file, "params": PARAMS}]}


def test_the_command_and_python_give_the_deals_of_the_script_in_one_file(files, monkeypatch):
    path, flags = files(FILES), ("-s", 1, "-v", "--param", "0=west", "--param", "1=19")
    wanted = dealer(IN_ONE, *flags)
    assert dealer("", path, *flags) == dealer('include "scripts\\main.dlr"', *flags) == wanted
    assert dealer(read(path).flattened, "-s", 1, "-v") == wanted
    assert cardsim.deals(path, seed=1, params=PARAMS).equals(cardsim.deals(IN_ONE, seed=1))
    monkeypatch.chdir("scripts")  # the two routes to points.dlr now differ even as paths
    assert dealer("", "main.dlr", *flags) == wanted


@pytest.mark.parametrize(
    ("main", "places"),
    [("condition hcp(north) > 9 and long", ["2", "2"]), ("condition both", ["lib/bids.dlr:3", "lib/bids.dlr:4"])],
)
def test_the_explanation_names_an_included_file(files, caplog, main, places):
    included = "long = spades(north) > 4\n\nboth = hcp(north) > 9\n and long"
    dealer("", files({"main.dlr": f'include "lib/bids.dlr"\n{main}', "lib/bids.dlr": included}), "--explain")
    heading, *rows = caplog.text.strip().splitlines()[-3:]
    assert [row.split()[2] for row in rows] == places
    assert rows[0].index("hcp") == rows[1].index("long") == heading.index("part")


def test_an_included_file_counts_in_the_fingerprint(files):
    def fingerprint(file):
        return read_study(study(file)).scenarios[0].plan.fingerprint

    files(FILES | {"one.dlr": IN_ONE})
    assert fingerprint("scripts/main.dlr") == fingerprint("one.dlr")
    files({"scripts/points.dlr": "enough = 20"})
    assert fingerprint("scripts/main.dlr") != fingerprint("one.dlr")


def test_a_results_folder_needs_none_of_the_files(files, tmp_path):
    files(FILES)
    whole, original = cardsim.run(study(), "whole"), read_study(study())
    files({"study.yaml": json.dumps(study())})
    for shard in ("0/2", "1/2"):
        assert cli("run", "study.yaml", "--out", "sharded", "--shard", shard).returncode == 0
    for folder in ("scripts", "lib"):
        shutil.rmtree(tmp_path / folder)
    assert cli("merge", "sharded").returncode == 0
    assert contents("sharded") == contents(whole.folder)
    assert restore_study(original.source, original.files).identity == original.identity
    assert b"".join(export_boards(tmp_path / "sharded", "pbn")).count(b'[Description "Bids"]') == 3


def test_a_script_that_is_run_as_a_study_includes_from_its_own_folder(files):
    path = files({"a/main.dlr": 'include "b.dlr" condition long', "a/b.dlr": "long = spades(north) > 6"})
    assert read_study_or_script(path).scenarios[0].plan.definitions == ("long = spades(north) > 6",)


def test_equal_files_in_two_folders_each_include_their_own(files):
    texts = {"main.dlr": 'include "a/all.dlr" include "b/all.dlr"', "a/own.dlr": "a = 1", "b/own.dlr": "b = 2"}
    both = 'include "own.dlr" shared = 3'
    assert list(read(files(texts | {"a/all.dlr": both, "b/all.dlr": both})).definitions) == ["a", "shared", "b"]


def test_a_variable_may_be_called_include(files):
    files({"a.dlr": "produce 2"})
    script = 'include = hcp(north) > 20 include "a.dlr" include action average include'
    assert dealer(script, "-s", 1).startswith("1\n")
    assert "Produced 2 hands" in dealer(script, "-s", 1)


def test_flattening_does_not_join_the_statements_of_two_files(files):
    script = read(files({"main.dlr": 'a = hcp(north) include "b.dlr" -b < 0', "b.dlr": "-a < 0 b = 1"}))
    flat = read(files({"flat.dlr": script.flattened}))
    assert [str(one) for one in flat.definitions.values()] == ["a = hcp(north)", "b = 1"]
    assert flat.condition.text.value == script.condition.text.value == "-b < 0"


@pytest.mark.parametrize(
    ("main", "other", "message"),
    [
        ('include "b.dlr"', "\n\nx = hcp(nort)\ncondition x", "b.dlr:3:9: 'nort' is not a seat"),
        ('include "b.dlr" 3', "\nx = 1 +", "b.dlr:2:8: expected"),
        ('\ninclude "c.dlr"', "", "a.dlr:2:9: cannot read 'c.dlr'"),
        ('include "."', "", "a.dlr:1:9: cannot read"),
        ("include b.dlr", "", "a.dlr:1:9: expected the name of a file, in quotes"),
        ('include ""', "", "a.dlr:1:9: 'include' needs the name of a file"),
        ('include "./a.dlr"', "", "a.dlr:1:9: 'a.dlr' includes itself\n"),
        ('include "b.dlr"', '\ninclude "a.dlr"', "b.dlr:2:9: 'a.dlr' includes itself, through 'b.dlr'"),
        ('include "b.dlr" x = 2', "\nx = 1", "a.dlr:1:17: 'x' is already defined, on line 2 of 'b.dlr'"),
        ('include "b.dlr"' + " " * 10**6, " " * 10**6, "b.dlr:1:1: with this file, the script is longer than"),
    ],
    ids=range(10),
)
def test_an_error_names_the_file_and_line_that_are_at_fault(files, main, other, message):
    files({"a.dlr": main, "b.dlr": other})
    with pytest.raises(InputError) as error:
        cardsim.deals("a.dlr")
    assert str(error.value).startswith(message)


def test_the_depth_and_the_number_of_files_are_bounded(files):
    chain = {f"{n}.dlr": f'include "{n + 1}.dlr"' for n in range(MAX_DEPTH)}
    assert read(files(chain | {f"{MAX_DEPTH}.dlr": "produce 7"})).produce == 7
    with pytest.raises(InputError, match=f"over {MAX_DEPTH} deep"):
        read(files({"top.dlr": 'include "0.dlr"'}))
    many = {f"{n}.dlr": f"v{n} = {n}" for n in range(MAX_FILES)}
    script = "".join(f'include "{name}" ' for name in many)
    assert len(read(files({"top.dlr": script * 2} | many)).definitions) == MAX_FILES
    with pytest.raises(InputError, match=f"over {MAX_FILES} files"):
        read(files({"top.dlr": f'{script} include "one more.dlr"'}))


def test_each_hand_makes_one_opening_bid_of_the_example_system():
    def shares(name, seat, *flags):
        printed = dealer("", ROOT / "configs" / "bridge" / name, "--strict", "-v", "--param", f"0={seat}", *flags)
        pairs = (line.split(": ") for line in printed.splitlines() if ": " in line)
        return {bid: Fraction(share.split()[-1]) for bid, share in pairs}

    first, third = shares("openings.dlr", "north", "--exact"), shares("third_seat.dlr", "south", "-s", 1, "-p", 10_000)
    assert sum(first.values()) == sum(third.values()) == 100
    notrump = dealer("shape(north, any 4333 + any 4432 + any 5332) and hcp(north) > 14 and hcp(north) < 18", "--exact")
    assert first["1NT"] == 100 * Fraction(notrump.split()[-1])
    assert third["pass"] < first["pass"] - 10
