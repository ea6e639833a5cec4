"""Batches of spots, against the same spots as scenarios of their own."""

import itertools
import random
from fractions import Fraction

import pyarrow as pa
import pytest

import cardsim
from cardsim.engine.chunk import Chunk
from cardsim.engine.dealing import deal_chunk
from cardsim.games.poker.notation.cards import CARD_LETTERS
from cardsim.games.poker.spots.batches import Spots
from cardsim.games.poker.spots.cells import read_hands, read_piles
from cardsim.games.poker.variants import HOLDEM, VARIANTS
from cardsim.runs.single import run_scenario


def batches_of(rows, variant=HOLDEM):
    """Each row is the players, the board and the dead cards."""
    *players, board, dead = (pa.array(column, pa.string()) for column in zip(*rows, strict=True))
    return list(Spots(variant, players, board, dead).batches(lambda *_: True))


def batched(rows, variant=HOLDEM):
    """For each row and seat, the number of deals, the wins, the ties and the equity."""
    found = {}
    for batch in batches_of(rows, variant):
        scenario = batch.scenario("poker")
        pots = batch.read(run_scenario(scenario, "a key").total.tally)
        for row, deals, *columns in zip(
            batch.rows, batch.deals.tolist(), batch.seats, pots.wins, pots.ties, pots.parts, strict=True
        ):
            for seat, wins, ties, parts in zip(*columns, strict=True):
                share = Fraction(int(parts), pots.unit * deals)
                found[row, seat] = (deals, wins / deals, ties / deals, str(share))
    return found


def one_by_one(rows, name="holdem"):
    scenarios = [
        {"players": [hand for hand in players if hand], "board": board or None, "dead": dead or None}
        for *players, board, dead in rows
    ]
    table = cardsim.run({"defaults": {"game": "poker", "variant": name, "method": "exact"}, "scenarios": scenarios})
    seats = [(row, seat) for row, cells in enumerate(rows) for seat, hand in enumerate(cells[:-2]) if hand]
    figures = table.equity[["matches", "win", "tie", "exact"]].itertuples(index=False, name=None)
    return dict(zip(seats, figures, strict=True))


def random_spot(rng, variant):
    """Up to five players, with at most three unknown cards anywhere. Half use few ranks, so that ties are common."""
    pack = CARD_LETTERS[4 * (variant.lowest_value - 2) :]
    players = rng.randint(2, 4 if variant.hole > 5 else 5)
    sizes = [*[variant.hole] * players, variant.board, rng.choice([0, 1, 4])]
    for _ in range(rng.randint(0, 3)):
        sizes[players if variant.board and rng.random() < 0.7 else rng.randrange(players)] -= 1
    cards = iter(rng.sample(pack[-sum(sizes) - 2 :] if rng.random() < 0.5 else pack, sum(sizes)))
    *hands, board, dead = ("".join(itertools.islice(cards, max(size, 0))) for size in sizes)
    hands = [hand or "random" for hand in hands]
    while len(hands) < 5:
        hands.insert(rng.randint(0, len(hands)), None)
    return [*hands, board, dead]


@pytest.mark.parametrize("name", VARIANTS)
def test_random_spots_have_the_fractions_of_their_own_scenarios(name):
    rng = random.Random(name)
    rows = [random_spot(rng, VARIANTS[name]) for _ in range(25)]
    expected = one_by_one(rows, name)
    assert batched(rows, VARIANTS[name]) == expected
    assert name in ("deuce_seven", "five_card_draw") or any(tie for _, _, tie, _ in expected.values())


def test_long_run_outs_and_unknown_hands():
    rows = [
        ["AsAh", "KsKh", None, "", ""],
        ["AsKd", "AhKc", "7c7d", "", "2c"],
        ["AsKd", "Qh", None, "7c2d", ""],
        ["9s8s", None, "random", "Ts7d2s", ""],
        ["random", "AdAc", "random", "Ts7d2s2c9h", ""],
    ]
    found = batched(rows)
    assert found == one_by_one(rows)
    assert found[0, 0][3] == "707495/856152"


def test_spots_of_one_shape_share_a_program_and_equal_ones_are_dealt_once():
    flops = [["AsAh", "KsKh", "2c3c4d", ""], ["KhKs", "AhAs", "4d 3c 2c", ""], ["AsAh", "KsKd", "2c3c4d", ""]]
    (batch,) = batches_of(flops)
    assert batch.plan().size == 2 * 990
    assert batched(flops) == one_by_one(flops)


def test_before_the_flop_suits_and_the_order_of_players_are_folded():
    rows = [["AsKs", "QhQd", "", ""], ["QcQs", "AdKd", "", ""], ["AsKs", "QsQd", "", ""], ["QhQc", "KhAh", "", ""]]
    (batch,) = batches_of(rows)
    assert batch.plan().size == 2 * 1_712_304
    assert batched(rows) == one_by_one(rows)
    with_dead = [["AsKs", "QhQd", "7c", "2s"], ["QsQd", "AhKh", "7c", "2h"], ["AsKs", "QhQd", "7c", "2h"]]
    assert batches_of(with_dead)[0].plan().size == 2 * 163_185
    assert batched(with_dead) == one_by_one(with_dead)


def test_any_cut_into_chunks_gives_the_same_tally():
    (batch,) = batches_of([["AsAh", "Ks", "2c3c4d", ""], ["7s7h", "Kd", "2c3c9d", ""]])
    plan = batch.plan()
    edges = [0, 1, 989, 1024, 45_541, plan.size - 1, plan.size]
    parts = [deal_chunk(Chunk(plan.program, "", *ends, None, 0)).tally for ends in itertools.pairwise(edges)]
    assert sum(parts[1:], parts[0]) == deal_chunk(Chunk(plan.program, "", 0, plan.size, None, 0)).tally


def test_the_fingerprint_follows_the_cards_and_the_variant():
    def fingerprint(*row, name="holdem"):
        return batches_of([row], VARIANTS[name])[0].plan().fingerprint

    spot = ["AsAh", "KsKh", "7c8c9d"]
    others = [fingerprint(*spot, "Td"), fingerprint(*spot, "Tc"), fingerprint(*spot, "Td", name="short_deck")]
    assert len(set(others)) == 3
    assert fingerprint("Kh Ks", "AhAs", "9d8c7c", "10d") == others[0]


def test_the_kernels_keep_their_contracts(monkeypatch):
    rows = [["AsAh", "Ks", "2c3c4d", "9h"], ["7s7h", "KdKc", "2c3c9d8h8s", ""], ["7s7h", "KdKc", "2c", ""]]
    expected = batched(rows)
    monkeypatch.setenv("CARDSIM_CHECKED", "1")
    assert batched(rows) == expected


def test_rows_that_are_not_sound_spots_are_left_out():
    sound = ["AsAh", "KsKh", "2c3c4d", ""]
    changes = [(0, "QQ+"), (0, "AsAs"), (0, "AsKs"), (0, "AsAhAd"), (0, None), (0, ""), (1, "KsKh QsQh"), (2, "2c2c3d")]
    changes += [(2, "2c3c4c5c6c7c"), (2, "2c3c?1"), (3, "As"), (3, " ".join(CARD_LETTERS[:44]).replace("2c", ""))]
    changes += [(3, " ".join(card for card in CARD_LETTERS[1:] if card not in "".join(sound)))]
    rows = [sound, *([*sound[:place], cell, *sound[place + 1 :]] for place, cell in changes)]
    assert [batch.rows.tolist() for batch in batches_of(rows)] == [[0]]
    assert not batches_of([sound], VARIANTS["short_deck"])


def test_each_spelling_of_a_cell_gives_the_same_cards():
    hands = read_hands(pa.array(["AsTh", " as 10H ", "A♠ T♥", "[As, Th]", "As0h"]), HOLDEM)
    boards = read_piles(pa.array(["[As Th]", "As,Th", "As/Th", "AS10H"]), HOLDEM, 5)
    for column in (hands, boards):
        assert column.is_fixed.all()
        assert set(column.cards.tolist()) == {1 << 48 | 1 << 33}
        assert set(column.letters.to_pylist()) == {"AsTh"}
