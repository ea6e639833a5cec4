"""Made hands, draws, outs, strengths and single cards, against the rule book."""

import itertools
from collections import Counter

import pytest

from cardsim.games.poker.scales import MADE_HANDS
from tests.games.poker.functions.dealt import STREETS, dead_cards, deals_with
from tests.oracles import poker
from tests.oracles.poker import read_cards
from tests.support import planned, run_one

PACKS = [
    ("holdem", "AKQ72", "shdc"),
    ("holdem", "A23456789T", "sh"),
    ("holdem", "23456789TJQKA", "shd"),
    ("short_deck", "A6789TJ", "shd"),
    ("short_deck_trips_beat_straight", "A6789K", "shdc"),
    ("omaha", "A2345K", "shdc"),
    ("omaha_five", "A23456789TJQ", "sh"),
]


def value_of(expression, **keys):
    return run_one(game="poker", trials=1, average=expression, **keys).averages["mean"][0]


@pytest.mark.parametrize(("variant", "ranks", "suits"), PACKS)
def test_made_hands_and_the_hole_cards_that_play(variant, ranks, suits):
    measures = [f"{name}(p1, {street})" for name in ("made", "hole_cards_used") for street in STREETS]
    seen = set()
    for (hole,), board, row in deals_with(
        measures, 120 if "omaha" in variant else 400, variant, dead_cards(variant, ranks, suits), 1
    ):
        for street, cards in STREETS.items():
            assert row[f"made(p1, {street})"] == poker.made(variant, hole, board[:cards]), (hole, board, street)
            assert row[f"hole_cards_used(p1, {street})"] == poker.hole_cards_used(variant, hole, board[:cards])
            seen.add(row[f"made(p1, {street})"])
    assert len(seen) >= 9


@pytest.mark.parametrize(
    ("hand", "board", "label"),
    [
        ("7s2h", "KcKd7h", "MIDDLE_PAIR"),
        ("9s9h", "Kc7d2h", "POCKET_PAIR_BELOW_TOP"),
        ("5s5h", "Kc7d2h", "WEAK_PAIR"),
        ("3s3h", "KcKd7h7c9d", "NOTHING"),
        ("As4h", "KcKdKh", "ACE_HIGH"),
        ("9s2h", "5c6d7h8s9d", "NOTHING"),
        ("Ts2h", "5c6d7h8s9d", "STRAIGHT"),
        ("7s7c", "Kc7d2h", "SET"),
        ("As7c", "7s7d2h", "TRIPS"),
    ],
)
def test_made_hands_as_players_name_them(hand, board, label):
    street = "flop" if len(board) == 6 else "river"
    assert value_of(f"made(p1, {street})", players=hand, board=board) == MADE_HANDS.index(label)
    assert value_of(f"made(p1, {street}) == {label.lower()}", players=hand, board=board) == 1


def test_made_hands_rise_as_the_variant_ranks_them():
    hand = {"players": "AsKs", "board": "6s7sJs"}
    assert [value_of("made(p1, flop) > FULL_HOUSE", **hand, variant=one) for one in ("holdem", "short_deck")] == [0, 1]


@pytest.mark.parametrize("street", ["flop", "turn"])
@pytest.mark.parametrize(("variant", "ranks", "suits"), PACKS)
def test_outs_and_draws(variant, ranks, suits, street):
    names, dead = poker.ranking_names(variant), dead_cards(variant, ranks, suits)
    draws = [f"{name}(p1, {street})" for name in ("nut_flush_draw", "backdoor_flush_draw", "overcards", "hits")]
    measures = [f"outs(p1, {street}, {name})" for name in names]
    for (hole,), board, row in deals_with(measures + draws, 20 if "omaha" in variant else 100, variant, dead, 1):
        board, gone = board[: STREETS[street]], read_cards("".join(dead))
        outs = poker.outs(variant, hole, board, gone)
        assert [row[text] for text in measures] == [outs[name] for name in names], (hole, board)

        has_flush = any(len({suit for _, suit in five}) == 1 for five in poker.fives(variant, hole, board))
        left = set(poker.pack(variant)) - {*board, *gone}
        best_left = [
            max(card for card in left if card[1] == suit) for suit in poker.flush_suits(variant, hole, board, 1)
        ]
        assert [row[text] for text in draws] == [
            not has_flush and any(card in hole for card in best_left),
            not has_flush and street == "flop" and bool(poker.flush_suits(variant, hole, board, 2)),
            sum(value > max(board)[0] for value, _ in hole),
            len({value for value, _ in hole} & {value for value, _ in board}),
        ]


@pytest.mark.parametrize(("hand", "outs"), [("JsTh7d6c", 20), ("QsJhTd7c", 16), ("QsJhTd3c", 13)])
def test_omaha_wraps_have_their_known_outs(hand, outs):
    assert value_of("outs(p1, flop, straight)", variant="omaha", players=hand, board="9s8h2d") == outs


@pytest.mark.parametrize(
    ("variant", "ranks"),
    [("holdem", "A23456K"), ("omaha", "A2345K"), ("short_deck", "A6789T"), ("razz", "A23456"), ("badugi", "A234K")],
)
def test_strengths_order_hands_as_the_rules_do_and_name_the_winner(variant, ranks):
    measures = ["strength(p1)", "strength(p2)", "strength(winner)", "rank(winner) + 0", "count(rank(each) >= 2)"]
    found = []
    for holes, board, row in deals_with(measures, 150, variant, dead_cards(variant, ranks)):
        hands = [poker.best_hand(variant, hole, board) for hole in holes]
        found += [(hand, row[text]) for hand, text in zip(hands, measures, strict=False)]
        expected = [max(row[text] for text in measures[:2]), max(hands)[0], sum(hand[0] >= 2 for hand in hands)]
        assert [row[text] for text in measures[2:]] == expected
    for (lower, its_strength), (higher, strength) in itertools.pairwise(sorted(found)):
        assert its_strength < strength if lower < higher else its_strength == strength


@pytest.mark.parametrize(
    ("variant", "hand", "board", "written"),
    [
        ("holdem", "AsJh", "AdAcJd2h3c", "AAAJJ"),
        ("holdem", "As2h", "3d4c5d9hKc", "5432A"),
        ("holdem", "AsKs", "QsJsTs2h3c", "AhKhQhJhTh"),
        ("holdem", "7s7h", "7d2c2d9hKc", "77722"),
        ("omaha", "AsKh2c2d", "QsJdTc9h8h", "AKQJT"),
        ("omaha", "AsKs2c3d", "9s7s4sKhKd", "AdKd9d7d4d"),
        ("short_deck", "As6h", "7d8c9dKhKc", "A6789"),
        ("razz", "As2h3d4c7sKhKd", "", "7432A"),
        ("badugi", "As2h3d3c", "", "A23"),
    ],
)
def test_a_written_hand_has_the_strength_of_the_dealt_one(variant, hand, board, written):
    assert value_of(f"strength(p1) == hand({written})", variant=variant, players=hand, board=board) == 1


def test_the_published_counts_of_five_card_hands():
    tests = {"ace-king": "hand(AK432)", "jacks": "hand(JJ432)", "royal": "hand(AsKsQsJsTs)"}
    measures = {label: f"strength(p1) >= {hand}" for label, hand in tests.items()}
    found = run_one(game="poker", variant="five_card_draw", players="random", method="exact", average=measures)
    assert (found.averages["mean"] * 2_598_960).round().tolist() == [1_463_700, 536_100, 4]


@pytest.mark.parametrize(
    ("variant", "ranks"), [("holdem", "A23458QK"), ("omaha_six", "A259TJK"), ("short_deck", "A678QK")]
)
def test_single_cards_and_textures(variant, ranks):
    names = ["paired", "suits", "high_card", "ranks", "low_ranks", "longest_suit", "suited"]
    holders = ["p1", "flop", "turn", "board"]
    measures = [f"{name}({holder})" for holder in holders for name in names]
    measures += [
        form.format(f"card({holder}, {place})")
        for holder in holders
        for place in (1, 2)
        for form in ("{}", "value({})", "suit({})")
    ]
    measures += [f"{name}({holder})" for holder in holders[1:] for name in ("straight_possible", "rank")]
    lowest = poker.pack(variant)[0][0]
    runs = [{14, *range(lowest, lowest + 4)}, *(set(range(low, low + 5)) for low in range(lowest, 11))]
    for (hole,), board, row in deals_with(measures, 200, variant, dead_cards(variant, ranks), 1):
        for holder, cards in zip(holders, (hole, board[:3], board[:4], board), strict=True):
            values, suits = Counter(value for value, _ in cards), Counter(suit for _, suit in cards)
            low, longest = sum(value <= 8 or value == 14 for value in values), max(suits.values())
            expected = [len(values) < len(cards), len(suits), max(values), len(values), low, longest, longest > 1]
            assert [row[f"{name}({holder})"] for name in names] == expected
            for place, card in enumerate(sorted(cards, key=lambda one: (-one[0], "cdhs".index(one[1])))[:2], 1):
                call = f"card({holder}, {place})"
                assert read_cards(row[call]) == [card] == [(row[f"value({call})"], row[f"suit({call})"][0])]
            if holder != "p1":
                assert row[f"straight_possible({holder})"] == any(len(run & values.keys()) >= 3 for run in runs)
        game = variant if variant == "short_deck" else "holdem"
        name = poker.ranking_names(game)[poker.best_hand(game, [], board)[0]]
        assert row["rank(board)"] == {"TRIPS": "THREE_OF_A_KIND", "QUADS": "FOUR_OF_A_KIND"}.get(name, name)
        assert row["rank(flop)"] == ["THREE_OF_A_KIND", "PAIR", "NOTHING"][len({value for value, _ in board[:3]}) - 1]


def test_count_works_through_definitions_and_gives_way_to_one():
    table = {"game": "poker", "players": ["random"] * 3}
    define = {"strong(who)": "rank(who) >= flush", "several(test)": "count(test) > 1"}
    ways = ["count(rank(each) >= flush) > 1", "count(strong(each)) > 1", "several(rank(each) >= flush)"]
    assert len({planned(**table, define=define, condition=way).key(1) for way in ways}) == 1
    assert value_of("count(5) + each + winner", players="AA", define={"count(x)": "x", "each": "1", "winner": "2"}) == 8
