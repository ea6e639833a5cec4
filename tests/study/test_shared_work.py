"""What several scenarios of a study use is read once, and each study still gets its warnings."""

import gc
from unittest import mock

import pytest

from cardsim.games.bridge import scenario as bridge_scenario
from cardsim.games.bridge.dealing import file_deals
from cardsim.games.poker.ranges import reading as range_reading
from cardsim.model.kernel import Kind
from cardsim.query.compiling.graph import Graph
from cardsim.query.parsing import syntax
from cardsim.runs.garbage import rare_garbage_collection
from cardsim.study import jobs
from cardsim.study.reading import read_study
from cardsim.text import sharing

DEAL = '[Deal "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"]\n'


def spy(module, name):
    return mock.patch.object(module, name, wraps=getattr(module, name))


def test_a_file_of_deals_is_parsed_once_and_its_programs_share_the_bytes(write):
    scenario = {"game": "bridge", "deals": write(DEAL * 3, "d.pbn"), "average": "hcp(north) + ${k}"}
    for _ in range(2):
        with spy(file_deals, "read_deals") as read:
            study = read_study({"scenarios": [scenario | {"sweep": {"k": "1..5"}}]})
            instructions = [one for planned in study.scenarios for one in planned.plan.program.instructions]
        tables = [next(one.items(Kind.TABLE))[1] for one in instructions if one.kernel.__name__ == "LoadDeals"]
        assert (read.call_count, len(tables), len(set(map(id, tables)))) == (1, 5, 1)
        assert ["repeats an earlier one" in warning for warning in study.warnings] == [True]


def test_a_script_is_parsed_once_and_no_scenario_changes_it_for_another(write):
    scenario = {"game": "bridge", "file": write("predeal north SA\ncondition 1\ncondition hcp(north) > 9\n", "s.dlr")}
    additions = [{"predeal": "south SK", "pointcount": [3, 2, 1]}, {"predeal": "west SK"}, {}]
    with spy(bridge_scenario, "read_script") as read:
        study = read_study({"scenarios": [scenario | keys for keys in additions]})
    assert (read.call_count, len(study.warnings)) == (1, 1)
    alone = [read_study({"scenarios": [scenario | keys]}).scenarios[0] for keys in additions]
    assert [one.key(1) for one in study.scenarios] == [one.key(1) for one in alone]


def test_ranges_and_expressions_are_read_once_though_their_plans_are_dropped(monkeypatch):
    monkeypatch.setattr(jobs, "MAX_CACHED_PLANS", 1)
    scenario = {"game": "poker", "players": ["${r}", "random"], "board": "${b}", "condition": "wins(p1)", "trials": 9}
    sweep = {"b": ["2c3c4c", "2d3d4d", "2h3h4h"], "r": ["T9s,J5o", "T8s,J4o", "T7s,J3o", "T6s,J2o"]}
    with spy(range_reading, "_read") as read, spy(syntax, "parse") as parse:
        assert sum(1 for _ in read_study({"scenarios": [scenario | {"sweep": sweep}]}).planned()) == 12
    assert (read.call_count, parse.call_count) == (4, 1)


@pytest.mark.parametrize(("size", "made"), [(1, "abcd"), (sharing.MAX_SHARED_BYTES, "abcda")])
def test_what_is_large_is_kept_only_while_it_is_in_use(size, made):
    work, calls = sharing.SharedWork(), []
    for key in "aabcda":
        with work.in_use():
            sharing.shared(key, lambda key=key: calls.append(key), lambda _: size)
    assert "".join(calls) == made


def test_the_tables_of_dropped_plans_are_freed_though_garbage_is_rarely_collected(monkeypatch):
    def graphs():
        return sum(type(one) is Graph for one in gc.get_objects())

    monkeypatch.setattr(jobs, "MAX_CACHED_BYTES", 1)
    scenario = {"game": "poker", "players": ["TT+,AK", "99+"], "condition": "rnd(100) < ${k}", "trials": 9}
    gc.collect()
    with rare_garbage_collection():
        before = graphs()
        assert sum(1 for _ in read_study({"scenarios": [scenario | {"sweep": {"k": "1..8"}}]}).planned()) == 8
        assert graphs() - before < 5
