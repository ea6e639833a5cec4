"""Stored work is found by its fingerprint, so whatever changes a result must change that."""

import itertools

import pytest

from cardsim.games import GAMES
from tests.support import planned

DECKS = {
    "preset": ["twenty_four", "krypto"],
    "cards": [3],
    "values": ["1-9", "2-11", "1-9, 11", [1, 23], [12, 3], {"1-9": 4, 10: 3}, {1: 3, "2-10": 4}],
    "copies": [1, "unlimited"],
    "target": [1, -1, "1-10", "-1-10"],
    "operations": ["add", "subtract", "none", "+ - * / ^", "+ - * / root", "+ - * / concatenate"],
    "intermediates": ["integers", "positive_integers"],
    "use": ["some"],
}
CHANGES = {
    "arithmetic": DECKS | {"operands": ["1 2 3", "12 3", "1 23"], "distinct": [True]},
    "knock": DECKS
    | {
        "players": [
            3,
            *([{key: 0.7}, {}, {}, {}] for key in ("skill", "speed", "bluff")),
            [{}, {"skill": 0.7}, {}, {}],
        ],
        "ending": ["elimination"],
        "limit": [2],
        "timer": [20, 20.5],
        "barred": ["cycle", "random", ["add"], ["add", "divide"], ["divide", "add"], [["add", "divide"]]],
        "face_down": [1],
        "spare": [True],
    },
}
WORDS = {
    "arithmetic": "solvable solutions target nearest miss reachable bounded solutions_bounded total "
    "card(1) card(2) count(1) count(K) count(target) needs(add) needs(divide) needs(fraction)",
    "knock": "rounds seconds void_rounds wrong_answers finished wins(p1) wins(p2) points(p1) points(p2)",
}


@pytest.mark.parametrize("game", CHANGES)
def test_each_key_and_each_word_changes_the_fingerprint(game):
    assert set(CHANGES[game]) == set(GAMES[game].keys)
    scenarios = [{}, *({key: value} for key, values in CHANGES[game].items() for value in values)]
    scenarios += [{"frequency": word} for word in WORDS[game].split()]
    usual = {"game": game, "frequency": "1"}
    assert len({planned(**usual | keys).plan.fingerprint for keys in scenarios}) == len(scenarios)


def test_decks_that_share_a_fingerprint_have_one_program():
    choices = {
        "values": ["1-3", "1, 3, 4", "2-4", "1-4"],
        "copies": [2, 3, "unlimited"],
        "target": ["card", "1-3", 2],
        "operands": [None, "1 3", "3 1", "1 1"],
        "distinct": [True, False],
    }
    programs = {}
    for values in itertools.product(*choices.values()):
        keys = {key: value for key, value in zip(choices, values, strict=True) if value is not None}
        plan = planned(game="arithmetic", cards=2, average="solutions + total + target", **keys).plan
        assert programs.setdefault(plan.fingerprint, vars(plan.program)) == vars(plan.program)
    assert 100 < len(programs) < 288
