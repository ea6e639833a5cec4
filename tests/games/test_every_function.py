"""Every function of every game gives the same answer by each method. A new function or game is taken up by itself.

Each call in a function's `usage` gets scenarios of its own, since another function's declaration could make up for a
false one. The methods may refuse a call, but then it must have declared that it looks at the whole deal.
"""

import functools

import numpy as np
import pytest
from scipy import stats

from cardsim import InputError
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.games import GAMES
from cardsim.games.poker.aspects import CARDS
from cardsim.query.compiling.binding import Binder
from cardsim.query.compiling.graph import Graph
from cardsim.query.functions import WHOLE_DEAL
from cardsim.query.game import Needs
from cardsim.query.questions import Questions
from cardsim.study.plain_entries import from_plain
from cardsim.text.entry import declare
from cardsim.text.located import Source, Text
from tests.support import planned

# Small scenarios that between them offer every function, and leave an enumeration suits and orders to fold.
SETUPS = {
    "bridge": {"whole deals": {}, "predealt": {"predeal": "north SA5,H2 south CKQ"}},
    "poker": {
        "ranges on a flop": {"players": ["QQ+,AKs,87s", "JJ-99,AQ"], "board": "Qh9h6h"},
        "one range": {"players": ["QQ+,AKs,87s"], "condition": "1"},
        "a board pattern": {"players": ["AhKh", "99"], "board": "Q[T-7][4-2][A,9]:xxx", "stacks": [3, 5], "pot": 0.5},
        "two boards": {"players": ["AhKh", "99", "7d6d"], "board": "Qh9h5d2c", "boards": 2, "stacks": [1, 2, 3]},
        "badugi": {"variant": "badugi", "players": ["As2h", "3d4c5h"]},
        "hands before the flop": {"players": ["AhKh", "9h9d", "7d6d"], "dead": "2s2c2h2d3s3c3h3d4s4c4h4d"},
        "omaha hi-lo": {"variant": "omaha_hi_lo", "players": ["AhKh2d??", "9h9d3h4d"], "board": "5h8dTh"},
        "stud": {"variant": "stud_hi_lo", "players": ["AhAd2h3d??????", "KhKd9h9d8h7d6h"]},
        "course format": {"hands": "Ah Kh ?0 ?1 ?2\nAd Kd Qd ?2 ?3"},
    },
    "arithmetic": {"twenty-four": {"preset": "twenty_four"}},
    "knock": {"two players": {"preset": "twenty_four", "players": 2}},
}
# For a game that samples directly: a condition that is rare enough for it, on the hand that the usages name.
RARE = {"bridge": "hcp(north) >= 19"}
ALWAYS_REFUSED = {"opc", "usereval"}
SAMPLE = 100_000
LEAST_P_VALUE = 1e-6

CASES = [(game, name) for game in GAMES for name in SETUPS.get(game, ["default"])]


def keys_of(game, name):
    return {"game": game, **SETUPS.get(game, {}).get(name, {})}


@functools.cache
def offered(game, name):
    """The scenario's dealing, and for each different call in its functions' usages, its term and what it looks at."""
    graph, calls, given = Graph(), {}, from_plain(keys_of(game, name)).fields()
    entries = given | declare(given, GAMES[game].keys)
    dealing = GAMES[game].deal(entries, graph, None)
    for function_name, function in dealing.vocabulary.functions.items():
        for call in [] if function_name in ALWAYS_REFUSED else function.usage.split(" or "):
            assert call.partition("(")[0] == function_name
            binder = Binder(graph, dealing, Questions({}, []))
            term = binder.bind(Text.of(Source(call, "usage")))
            calls.setdefault((term.value, binder.looks_at[term.value]), (call, term))  # synonyms give one value
    return dealing, {call: (term, aspects) for (_, aspects), (call, term) in calls.items()}


def deal(program, deals):
    return deal_chunk(Chunk(program, "a key", 0, deals, None, 0)).tally


def histogram(keys, call, method):
    """The number of deals with each value of a call."""
    plan = planned(**keys, method=method, trials=SAMPLE, frequency={"it": call}).plan
    tally = deal(plan.program, plan.size if method == "exact" else SAMPLE)
    (table,) = (frequency.table for frequency in plan.frequencies if frequency.label == "it")
    return {value: float(count) for (value,), count in tally.counts[table].items() if count}


def p_value(sampled, exact):
    """How likely a sample that is so far from the exact distribution is. Rare values are pooled."""
    if sampled.keys() - exact.keys():
        return 0
    expected = np.array(list(exact.values())) * SAMPLE / sum(exact.values())
    found, common = np.array([sampled.get(value, 0) for value in exact]), expected >= 20
    pooled = stats.binomtest(int(found[~common].sum()), SAMPLE, expected[~common].sum() / SAMPLE).pvalue
    chi_square = ((found - expected)[common] ** 2 / expected[common]).sum()
    return min(pooled, stats.chi2.sf(chi_square, max(common.sum() - 1, 1)))


def wrong_when_exact(game, name):
    """The calls whose exact distribution is not that of a sample."""
    keys, (dealing, calls), wrong = keys_of(game, name), offered(game, name), []
    for call, (_, aspects) in calls.items():
        try:
            exact = histogram(keys, call, "exact")
        except InputError as error:
            assert "there is no exact answer here" in str(error)
            assert WHOLE_DEAL in aspects or not dealing.optimiser.enumerate, error
        else:
            wrong += [call] * bool(p_value(histogram(keys, call, "sample"), exact) < LEAST_P_VALUE)
    return wrong


@pytest.mark.parametrize(("game", "name"), CASES)
def test_exact_answers_agree_with_samples(game, name):
    assert offered(game, name)[1]
    assert wrong_when_exact(game, name) == []


@pytest.mark.parametrize("call", ["on_board(As)", "high_card(turn)"])
def test_an_enumeration_that_ignored_a_declaration_would_be_caught(monkeypatch, call):
    keys = keys_of("poker", "ranges on a flop")
    monkeypatch.setattr(Needs, "aspects", frozenset([CARDS]))
    assert p_value(histogram(keys, call, "sample"), histogram(keys, call, "exact")) < LEAST_P_VALUE


@pytest.mark.parametrize(("game", "name"), CASES)
def test_direct_sampling_agrees_with_plain_dealing(game, name):
    keys, (dealing, calls) = keys_of(game, name), offered(game, name)
    assert bool(dealing.optimiser.analyse_condition) == (game in RARE)
    for call, (term, _) in calls.items() if game in RARE else ():
        if term.slow or term.value.constant is not None:  # a solver would take hours over so many deals
            continue
        counts = histogram(keys | {"condition": RARE[game]}, call, "sample")
        values = sorted(counts)
        median = values[np.searchsorted(np.cumsum([counts[value] for value in values]), sum(counts.values()) / 2)]
        value = term.labels.labels[median] if term.labels else median
        plan = planned(**keys, condition=f"{RARE[game]} and {call} == {value}", trials=1e12).plan
        assert plan.direct_program, call
        plain, direct = (deal(program, 10**6).matches for program in (plan.program, plan.direct_program))
        assert stats.binomtest(plain, plain + direct).pvalue > LEAST_P_VALUE, call
