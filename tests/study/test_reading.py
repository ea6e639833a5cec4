import pytest

import cardsim
from cardsim.model.scenario import Limits, Precision
from cardsim.study import sweeps
from cardsim.study.reading import read_study, restore_study
from tests.support import ROOT, planned

STUDY = """\
defaults:
  trials: 2e3
  board: Kc 7d 2h
  define: {strong: hcp(north) >= 16}
scenarios:
  - &first
    name: 0445  # café
    game: bridge
    define: {void: 'shape(north, 0445)'}
    condition: strong and void
  - <<: *first
    name: no
    trials: null
    produce: 5
  - name: flop
    game: poker
    players: ${table}
    dead: ${burnt}
    sweep:
      table: [[AsAh, KsKh], [AsAh, random, random]]
      burnt: {none: '', two: 3c 4c}
"""


def test_text_stays_text_and_defaults_go_where_they_fit(write):
    scenarios = read_study(write(STUDY)).scenarios
    assert [scenario.name for scenario in scenarios] == [
        "0445",
        "no",
        "flop[table=AsAh KsKh,burnt=none]",
        "flop[table=AsAh KsKh,burnt=two]",
        "flop[table=AsAh random random,burnt=none]",
        "flop[table=AsAh random random,burnt=two]",
    ]
    assert [scenario.limits for scenario in scenarios[:2]] == [Limits(2000), Limits(produce=5)]
    assert scenarios[0].key(1) == scenarios[1].key(1)
    assert scenarios[5].plan.summary.startswith("hold'em, AsAh v random v random, board Kc 7d 2h, dead 3c 4c")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_study_saved_on_windows_is_the_same_study(write, encoding):
    saved = write(STUDY.replace("\n", "\r\n").encode(encoding), "windows.yaml")
    assert read_study(saved).identity == read_study(write(STUDY)).identity


@pytest.mark.parametrize(
    ("keys", "limits"),
    [
        ({}, Limits(10**6)),
        ({"trials": 1e15}, Limits(10**15)),
        ({"trials": "2.5M", "produce": "1,000"}, Limits(2_500_000, 1000)),
        ({"precision": 1e-4}, Limits(precision=Precision(1e-4, False))),
        ({"precision": "0.5%", "time": "1h30m"}, Limits(precision=Precision(0.005, True), seconds=5400)),
    ],
)
def test_limits(keys, limits):
    assert planned(game="bridge", **keys).limits == limits


def test_course_hands_may_be_written_loosely():
    loose = planned(game="poker", hands="# a note\n\tASAH  Kc,Qd 10c?14 ?03 # more\n\n2c 3d Kc Qd Tc ?14 ?3")
    assert loose.key(1) == planned(game="poker", hands=["As Ah Kc Qd 0c ?0 ?1", "2c 3d Kc Qd 0c ?0 ?1"]).key(1)


def test_a_sweeps_values_are_columns_of_every_table():
    sweep = {"least": [10, 15], "seat": {"dealer": "north", "partner": "south"}, "code": ["0445"], "ratio": [0.5]}
    scenario = {"name": "s", "game": "bridge", "sweep": sweep, "condition": "hcp(${seat}) >= ${least}", "keep": 1}
    measures = {"average": {"points of ${seat}": "hcp(${seat})"}, "frequency": "spades(east)"}
    results = cardsim.run({"defaults": {"trials": 5000}, "scenarios": [scenario | measures, {"game": "bridge"}]})
    assert results.averages["least"].tolist() == results.averages["min"].tolist() == [10, 10, 15, 15]
    assert results.averages["measure"].tolist()[:2] == ["points of north", "points of south"]
    first = results.deals("s[least=10,seat=dealer,code=0445,ratio=0.5]")
    for table in (results.scenarios, results.frequencies, first):
        assert table[list(sweep)].iloc[0].tolist() == [10, "dealer", "0445", 0.5]
    assert set(sweep) < set(results.equity.columns)
    assert results.scenarios["seat"].isna().tolist() == [False] * 4 + [True]


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda path: path.name)
def test_a_stored_study_needs_none_of_its_files(monkeypatch, path):
    for name, values in sweeps._LISTS.items():  # the whole of each would take a minute
        monkeypatch.setitem(sweeps._LISTS, name, lambda *given, values=values: dict([*values(*given).items()][::40]))
    study = read_study(path)
    assert restore_study(study.source, study.files).identity == study.identity
