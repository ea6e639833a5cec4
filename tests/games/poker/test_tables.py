"""A lone player, seats, patterns for the board, and the mistakes that the keys for boards and stakes can have."""

import itertools
import json
import math
import re
from collections import Counter

import pytest

import cardsim
from cardsim import InputError
from tests.oracles.poker import pack, read_cards
from tests.support import assert_near, cli, planned, run_one


def exact(**keys):
    return run_one(game="poker", method="exact", **keys)


def test_a_lone_range_on_a_flop_counts_combos_and_has_no_equity():
    found = exact(players="TT+,AK,77", board="Kc7d2h", frequency="made(p1, flop)")
    counts = {
        label: count
        for label, count in zip(found.frequencies["label"], found.frequencies["count"], strict=True)
        if count
    }
    assert counts == {"POCKET_PAIR_BELOW_TOP": 18, "TOP_PAIR": 12, "OVERPAIR": 6, "SET": 6}
    assert found.equity.empty


@pytest.mark.parametrize(
    ("question", "boards"),
    [
        ("paired(p1)", 1),
        ("set(p1, flop)", math.comb(50, 3)),
        ("value(card(turn))", math.comb(50, 3) * 47),
        ("rank(p1)", math.comb(50, 5)),
    ],
)
def test_the_board_is_dealt_as_far_as_the_questions_look(question, boards):
    assert exact(players="AA", average=question).scenarios["deals"][0] == 6 * boards


def test_a_known_card_on_a_later_street_still_blocks_the_flop():
    assert exact(players="AsAh", board="?? ?? ?? Ad", average="set(p1, flop)").averages["exact"][0] == "3/49"


def test_seats_fill_the_table_with_random_hands():
    assert planned(game="poker", players="AA", seats=3).key(1) == planned(
        game="poker", players=["AA", "random", "random"]
    ).key(1)
    assert len(run_one(game="poker", seats=9, trials=10).equity) == 9


def values(cards):
    return sorted(value for value, _ in cards)


def suit_lengths(cards):
    return sorted(Counter(suit for _, suit in cards).values())


PATTERNS = {
    "K72r": lambda flop: values(flop) == [2, 7, 13] and suit_lengths(flop) == [1, 1, 1],
    "Kx7y2z": lambda flop: values(flop) == [2, 7, 13] and suit_lengths(flop) == [1, 1, 1],
    "KK7ss": lambda flop: values(flop) == [7, 13, 13] and suit_lengths(flop) == [1, 2],
    "k72m, QJTss": lambda flop: (values(flop), suit_lengths(flop)) in (([2, 7, 13], [3]), ([10, 11, 12], [1, 2])),
    "A**r!RR": lambda flop: 14 in values(flop) and len({*values(flop)}) == len(suit_lengths(flop)) == 3,
    "[8-][8-][8-]": lambda flop: max(values(flop)) <= 8,
}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_pattern_gives_just_the_flops_that_fit_it(pattern):
    left = set(pack("holdem")) - set(read_cards("KsQh"))
    fitting = {frozenset(flop) for flop in itertools.combinations(left, 3) if PATTERNS[pattern](flop)}
    assert exact(players="KsQh", board=pattern, average="paired(flop)").scenarios["deals"][0] == len(fitting)
    asked = exact(players="KsQh", condition=f"in_range(flop, {pattern})")
    assert asked.scenarios["matches"][0] == len(fitting)
    kept = run_one(game="poker", players=["KsQh", "random"], board=pattern, trials=40_000, keep=40_000).deals("it")
    assert {frozenset(read_cards(flop)) for flop in set(kept["board"].str[:6])} == fitting


@pytest.mark.parametrize("pattern", ["K72r A", "xxyx", "Q[J,T]*2s[3-5]"])
def test_a_pattern_gives_the_equity_of_the_same_condition(pattern):
    players = ["AsKs", "QQ:0.5,7h7d"]
    given = exact(players=players, board=pattern).equity
    assert given["exact"].equals(exact(players=players, condition=f"in_range(board, {pattern})").equity["exact"])
    sampled = run_one(game="poker", players=players, board=pattern, trials=200_000).equity
    assert_near(sampled["equity"][0], given["equity"][0], 200_000)


def test_order_matters_only_after_the_flop():
    def count(board):
        return exact(players="3s3h", board=board, average="paired(turn)").scenarios["deals"][0]

    assert count("AKQ2") == count("QAK2") == count("AKQ2*") == 4**4
    kept = run_one(game="poker", players="3s3h", board="K72r A", trials=50, keep=50).deals("it")
    assert set(kept["board"].str[6]) == {"A"}


def test_each_board_has_a_column_among_the_kept_deals():
    found = run_one(game="poker", variant="plo", seats=2, board="As", boards=["Kd", "2c 3c"], trials=5, keep=5)
    assert set(found.deals("it")["board"].str[:4]) == {"AsKd"}
    assert set(found.deals("it")["board2"].str[:6]) == {"As2c3c"}
    assert set(found.deals("it", cards="numbers")["board2_1"]) == {cardsim.Card.from_letters("As").number}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("variant: stud|average: rank(p1, flop)", "'flop' is not a street of stud"),
        ("variant: badugi|average: wins(p1, turn)", "badugi has no streets"),
        ("variant: stud|average: equity(p1, fifth)", "stud has no board"),
        ("variant: stud|average: made(p1, fifth)", "'made' needs a board, and stud has none"),
        ("average: outs(p1, river, flush)", "not a street with a card to come"),
        ("average: outs(p1, flop, wrap)", "'wrap' is not a ranking"),
        ("stacks: [1, 2, 3]", "there are 2 players and 3 stacks"),
        ("stacks: [5]", "there are 2 players and 1 stack"),
        ("stacks: [1, 0]", "a stack must be above 0"),
        ("stacks: [1, lots]", "a stack must be a number"),
        ("stacks: 5|pot: -1", "may not be negative"),
        ("pot: 5", "give those too"),
        ("average: chips(p1)", "'chips' needs the scenario to have 'stacks'"),
        ("boards: 10", "the hands and 10 boards need 54 more, and the deck has 52"),
        ("boards: 0", "'boards' must be"),
        ("board: Kc7d2h|boards: [2s 3s 4s, 5s]", "has 6 cards"),
        ("boards: [As, As]", "already in board"),
        ("variant: razz|boards: 2", "razz has no board"),
        ("boards: 2|average: equity(p1, flop)", "there are several boards"),
        ("board: KKKm", "no board fits"),
        ("board: KKKKK", "no board fits"),
        ("dead: As Ah|board: AAA", "no board that fits 'AAA' is left"),
        ("board: AKQJT9", "has 6 cards, and the board has 5"),
        ("board: Kc, 7d, 2", "'2' in 'Kc, 7d, 2' is not a card"),
        ("board: Kc 7d 2", "'2' in 'Kc 7d 2' is not a card"),
        ("average: in_range(flop, AKQJ)", "has 4 cards, and this street has 3"),
        ("players: AA|average: equity(p1)", "'equity' needs two players or more"),
        ("players: AA", "one player has no pot"),
        ("players: AA|keep: 1|stacks: 5", "'stacks' needs two players"),
        ("seats: 1", "there are 2 players, which is more than 1 seat"),
        ("seats: 3|average: range_equity(p1, flop)", "is for two players of hold'em"),
        ("average: wins_low(p1)", "is for hi-lo"),
        ("average: made(p1, flop) >= pair", "'pair' is not a label of this made hand"),
        ("average: strength(p1) > hand(AAAJ)", "is not a hand"),
        ("average: strength(p1) > hand(AAAAA)", "has no such hand"),
        ("average: card(p1, 3)", "give 1 to 2"),
        ("average: value(3)", "'3' is not a card"),
        ("average: count(rank(p1))", "with 'each' in place of a player"),
    ],
)
def test_a_mistake_is_located_before_anything_is_dealt(tmp_path, lines, message):
    lines = ["game: poker", *["players: [random, random]"] * ("players:" not in lines), *lines.split("|")]
    (study := tmp_path / "study.yaml").write_text("scenarios:\n  - " + "\n    ".join(lines) + "\n")
    with pytest.raises(InputError, match=rf"study.yaml:{len(lines) + 1}: .*{re.escape(message)}"):
        cardsim.run(study, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_equity_command_takes_stacks_and_boards():
    flags = ["--board", "Jd7d2c", "--boards", "3h,4h", "--stacks", "20,50,100", "--pot", "1.5", "--json"]
    players = json.loads(cli("equity", "AsAh", "KdQd", "7s7h", *flags).stdout)["players"]
    expected = exact(
        players=["AsAh", "KdQd", "7s7h"], board="Jd7d2c", boards=["3h", "4h"], stacks=[20, 50, 100], pot=1.5
    )
    assert [player["chips_exact"] for player in players] == expected.averages["exact"].tolist()


def test_the_range_command_counts_weighted_combos():
    shown = cli("range", "KK+,AKs,77:0.5", "--board", "Kc7h2h").stdout
    assert "13.5 of 1,176 combos" in shown
    assert re.search(r"^  AA +AKs\* +\. ", shown, re.MULTILINE)
    assert re.search(r"set +4.5 +33.33%", shown)
    assert re.search(r"nut flush draw +1 +7.41%", shown)
    assert "made hands" in cli("range", "AA$ds", "--variant", "plo", "--board", "K72r").stdout


@pytest.mark.parametrize(
    ("keys", "ending"),
    [
        ({"players": ["Ks9s", "30%"]}, "Ks9s v 30%, 7 cards dealt from 50"),
        ({"players": ["random", "QQ+"]}, "9 cards dealt from 52"),
        ({"players": ["AsAh", "KsKh"], "board": "2c3c4d9h"}, "1 card dealt from 44"),
        ({"players": ["AsAh", "KsKh"], "board": "2c3c4d9hTh"}, "board 2c 3c 4d 9h Th, 0 cards dealt from 43"),
    ],
)
def test_the_summary_says_how_many_cards_are_dealt(keys, ending):
    assert planned(game="poker", **keys).plan.summary.endswith(ending)
