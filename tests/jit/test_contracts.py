"""Kernels' declarations: what a caller must give, what checked mode catches, and how a program is listed."""

import itertools
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

import cardsim
from cardsim.cli import cardsim as command
from cardsim.jit.checking import ContractError
from cardsim.jit.machine import Machine
from cardsim.model.kernel import Argument, Kernel, Output, Place, Workspace
from cardsim.query.compiling.assembly import Assembler
from cardsim.query.compiling.graph import Graph
from cardsim.query.kernels.declarations import DrawNumbers
from tests.support import ROOT, contents, mixed_study, planned


class CountTo(Kernel):
    code = "planted:count_to"
    cost = 1
    place = Place()
    odd_lane = Argument()
    odd_value = Argument()
    odd_entry = Argument()
    count = Output()
    counts = Workspace()


class CopyWide(Kernel):
    code = "planted:copy_wide"
    cost = 1
    place = Place()
    factor = Argument()
    copy = Output(bits=32)


SOUND = {"odd_lane": 5, "odd_value": 7, "odd_entry": 9, "count": (0, 7), "counts": 10}


def run_checked(monkeypatch, kernel, **fields):
    monkeypatch.setenv("CARDSIM_CHECKED", "1")
    assembler = Assembler(Graph())
    assembler.emit(kernel, **fields)
    machine = Machine(assembler.finish())
    machine.run(0, 3000)
    return machine


def test_a_kernel_that_keeps_its_contract_passes(monkeypatch):
    assert run_checked(monkeypatch, CountTo, **SOUND).workspace(1, "counts").tolist() == [0] * 9 + [1]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"odd_value": 8}, "left 8 in lane 5 of 'count', whose declared range is 0 to 7"),
        ({"odd_lane": 1023, "odd_value": -1}, "left -1 in lane 1023"),
        ({"count": (0, 6)}, "left 7 in lane 5"),
        ({"odd_lane": 1100}, "wrote after the memory of 'count'"),
        ({"odd_lane": -1}, "wrote before the memory of 'count'"),
        ({"odd_entry": 10}, "wrote after the memory of 'counts'"),
        ({"odd_entry": -1}, "wrote before the memory of 'counts'"),
    ],
)
def test_checked_mode_names_the_kernel_with_a_planted_fault(monkeypatch, fault, words):
    with pytest.raises(ContractError, match=rf"the kernel CountTo \(.*planted:count_to, instruction 1\) {words}"):
        run_checked(monkeypatch, CountTo, **SOUND | fault)


def test_checked_mode_reads_wide_rows(monkeypatch):
    run_checked(monkeypatch, CopyWide, factor=100_000, copy=(0, 102_300_000))
    with pytest.raises(ContractError, match="left 102,300,000 in lane 1023 of 'copy'"):
        run_checked(monkeypatch, CopyWide, factor=100_000, copy=(0, 102_299_999))


def test_checked_mode_changes_no_result(monkeypatch, tmp_path, unbroken):
    monkeypatch.setenv("CARDSIM_CHECKED", "1")
    assert contents(cardsim.run(mixed_study(), tmp_path).folder) == unbroken


def test_calls_are_one_step_only_if_their_ranges_agree_too():
    graph = Graph()
    first, again, wider = (graph.call(DrawNumbers, bounds=[6], numbers=[(0, top)]).numbers[0] for top in (5, 5, 9))
    assert (first is again, first.high, wider.high) == (True, 5, 9)
    assert [graph.constant(3, bits).bits for bits in (16, 32, 64)] == [16, 32, 64]


def test_a_call_must_give_just_what_is_declared():
    graph = Graph()
    with pytest.raises(TypeError, match=r"DrawNumbers takes \['bounds', 'numbers'\], not \['bound', 'numbers'\]"):
        graph.call(DrawNumbers, bound=[6], numbers=[(0, 5)])
    with pytest.raises(ValueError, match="does not fit 16 bits"):
        graph.with_width(graph.call(CopyWide, factor=100, copy=(0, 102_300)).copy, 16)


def test_a_declaration_must_have_a_cost():
    with pytest.raises(TypeError, match="Free must declare its cost"):
        type("Free", (Kernel,), {"code": "planted:count_to"})


def test_planning_and_listing_import_no_numba():
    starters = sorted(map(str, ROOT.glob("src/cardsim/games/**/starter.yaml")))
    code = (
        "import sys; from cardsim.study.reading import read_study\n"
        "from cardsim.query.compiling.listing import list_program\n"
        f"scenarios = [one for path in {starters} for one in read_study(path).scenarios]\n"
        "print(sum(len(list(list_program(one.plan.program))) for one in scenarios))\n"
        "print('numba' in sys.modules)"
    )
    lines, imported = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert (int(lines) > 100, imported) == (True, "False")


def test_check_lists_each_instruction_with_its_fields_and_ranges(write):
    study = write("scenarios: [{game: bridge, method: sample, trials: 1e9, condition: spades(north) >= 9}]")
    output = CliRunner().invoke(command, ["check", str(study), "--program"], catch_exceptions=False).stdout
    plan = planned(game="bridge", trials=1e9, condition="spades(north) >= 9").plan
    listed = re.findall(r"^ +\d+  (\w+)\(", output, re.MULTILINE)
    assert listed == [
        one.kernel.__name__ for one in itertools.chain(plan.program.instructions, plan.direct_program.instructions)
    ]
    count = re.search(r"CountCards\(holdings=\[r\d+\], ranks=8191\) -> count=(r\d+) in 0\.\.13", output)
    assert f"Arithmetic(9 <= {count[1]} <= 13)" in output
    assert "program from deal 16,777,217 on" in output
