"""Tallies as they come from the machine, whatever their layout, and the machines that a thread keeps."""

import collections
import gc
import weakref

import pytest

from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.jit import machine
from cardsim.model.tally import MAX_CELLS, LargeTable, Moments
from cardsim.query.compiling import assembly
from cardsim.query.compiling.assembly import Assembler, WantedTally
from cardsim.query.compiling.graph import Graph
from cardsim.query.kernels.declarations import DrawNumbers
from tests.support import planned

DEALS = 20_000
# Each part of a key is a random number below a bound, times a factor, plus an offset.
KEYS = {
    "small": [(3, 1, -1), (4, 1, 0)],
    "dense": [(50, 1, -7), (60, 1, 0)],
    "dense in 32 bits": [(300, 1, -7), (170, 1, 10**6), (3, 1, 0)],
    "dense and nearly empty": [(3, 5000, -7), (4, 2, 0)],
    "packed": [(300, 1, 0), (300, 1, -9), (300, 1, 5)],
    "sparse": [(40, 10**7, -(10**8)), (30, 1, 0), (20, 10**8, -(10**9))],
    "sparse and nearly empty": [(3, 10**9, -(10**9))],
    "64 bits": [(50, 2**55, -(2**60)), (9, 1, 0), (40, -(2**40), 3)],
}


def tallied(parts, factor, *, weighted):
    """A program's tally of random keys, and the same worked out from its kept values."""
    graph = Graph()
    bounds = [bound for bound, _, _ in parts] + [7, 2, 30_000, 30_000, 30_000, 30_000, 30_000]
    numbers = graph.call(DrawNumbers, bounds=bounds, numbers=[(0, bound - 1) for bound in bounds]).numbers
    key = [graph.exact.scale(number, *part[1:]) for number, part in zip(numbers, parts, strict=False)]
    value, where, *digits = numbers[len(parts) :]
    value = graph.exact.scale(value, factor, -2 * factor)
    assembler = Assembler(graph, numbers, weights=digits if weighted else ())
    assembler.count_matches()
    assembler.tally_all([WantedTally("counts", key), WantedTally("moments", key, value, where)])
    assembler.keep([*key, value, where, *digits])
    dealt = deal_chunk(Chunk(assembler.finish(), "a key", 0, DEALS, None, DEALS))

    counts, moments = collections.Counter(), {}
    for _, *row in dealt.kept.tolist():
        key, (value, where, *digits) = tuple(row[: len(parts)]), row[len(parts) :]
        weight = sum(digit << 15 * place for place, digit in enumerate(digits)) if weighted else 1
        counts[key] += weight
        if where:
            cell = Moments(weight, weight * value, weight * value * value, value, value)
            moments[key] = moments[key] + cell if key in moments else cell
    assert len(dealt.kept) == DEALS
    return (dealt.tally.counts["counts"], dealt.tally.moments["moments"]), (counts, moments)


@pytest.mark.parametrize(("factor", "weighted"), [(1, False), (2**28, False), (2**59, False), (3, True), (2**59, True)])
@pytest.mark.parametrize("layout", KEYS)
def test_every_layout_gives_the_tally_of_its_deals(layout, factor, weighted):
    found, expected = tallied(KEYS[layout], factor, weighted=weighted)
    assert found == expected
    assert isinstance(found[0], LargeTable) == (len(found[0]) > 160)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("layout", ["dense in 32 bits", "sparse"])
def test_a_tally_that_outgrows_its_room_is_emptied_and_goes_on(layout, weighted, monkeypatch):
    monkeypatch.setenv("CARDSIM_CHECKED", "1")
    monkeypatch.setattr(assembly, "_SHARED_ROOM", 2048)
    found, expected = tallied(KEYS[layout], 5, weighted=weighted)
    assert found == expected


def test_many_keys_need_no_pause(monkeypatch):
    runs, run = [], machine.Machine.run
    monkeypatch.setattr(machine.Machine, "run", lambda self, *deals: runs.append(run(self, *deals)))
    hands = [f"starting_hand(p{seat})" for seat in (1, 2, 3)]
    for by, is_sparse in ((hands[:2], False), (hands, True)):
        program = planned(game="poker", players=["random"] * 3, by=by).plan.program
        assert bool(program.tallies[0].numberings) == is_sparse
        assert len(deal_chunk(Chunk(program, "a key", 0, 100_000, None, 0)).tally.counts["p1"]) > 2**15
    assert len(runs) == 2


def test_the_memory_of_a_wide_comparison_with_many_groups_is_bounded():
    options = {f"o{k}": f"hcp(north) * {k} + spades(south)" for k in range(24)}
    by = ["hcp(north)", "hcp(south)", "spades(north)"]
    program = planned(game="bridge", by=by, compare={"it": options}).plan.program
    assert machine.Machine(program).memory.nbytes < 200e6
    assert MAX_CELLS < deal_chunk(Chunk(program, "a key", 0, 20_000, None, 0)).tally.cells < 2.1 * MAX_CELLS


def small_program():
    return planned(game="poker", players=["AsAh", "random"], condition="rank(p2) > pair", keep=3).plan.program


def test_a_machine_that_is_used_again_deals_as_a_new_one_does(monkeypatch):
    monkeypatch.delenv("CARDSIM_CHECKED", raising=False)
    program = small_program()
    assert machine.machine_for(program) is machine.machine_for(program)
    for limits in [(0, 5000, 7, 3), (100, 3000, None, 0), (0, 5000, None, 2)]:
        again, new = (deal_chunk(Chunk(one, "a key", *limits)) for one in (program, small_program()))
        assert again.tally == new.tally
        assert str(again.kept) == str(new.kept)


def test_a_thread_keeps_few_machines_and_no_programs(monkeypatch):
    monkeypatch.delenv("CARDSIM_CHECKED", raising=False)
    programs = [Assembler(Graph()).finish() for _ in range(20)]
    machines = [weakref.ref(machine.machine_for(program)) for program in programs]
    assert [one() is not None for one in machines] == [False] * 12 + [True] * 8
    del programs
    gc.collect()
    assert not any(one() for one in machines)
