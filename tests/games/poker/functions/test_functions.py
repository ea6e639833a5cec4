import itertools
from collections import Counter

import pytest

from cardsim import InputError
from tests.oracles.poker import EIGHT_LOW, ace_to_five, draws, fives, made_hands, read_cards, showdown
from tests.support import assert_near, planned, run_one

STREETS = {"flop": 3, "turn": 4, "river": 5}


def kept(measures, deals=250, **keys):
    keys = {"players": ["random"] * 3, "average": {text: text for text in measures}} | keys
    return run_one(game="poker", trials=deals, keep=deals, **keys).deals("it").to_dict("records")


@pytest.mark.parametrize("street", STREETS)
@pytest.mark.parametrize("variant", ["holdem", "short_deck", "omaha"])
def test_hands_and_boards_on_each_street(variant, street):
    of_hand = ["rank", "top_pair", "overpair", "set"] + ["flush_draw", "straight_draw"] * (street != "river")
    measures = [f"{name}(p2, {street})" for name in of_hand] + [f"on_board(Th, {street})"]
    measures += [f"{name}({street})" for name in ("paired", "suits", "high_card")]
    deals = kept(measures, variant=variant)
    for deal in deals:
        hole, board = read_cards(deal["p2"]), read_cards(deal["board"])[: STREETS[street]]
        own, shown = Counter(value for value, _ in hole), Counter(value for value, _ in board)
        pockets, top = [value for value in own if own[value] > 1], max(shown)
        assert [deal[text] for text in measures] == [
            showdown(variant, [hole], board)[0][0],
            own[top] == shown[top] == 1,
            any(value > top for value in pockets),
            any(shown[value] == 1 for value in pockets),
            *(draws(variant, hole, board) if street != "river" else ()),
            (10, "h") in board,
            len(shown) < len(board),
            len({suit for _, suit in board}),
            top,
        ]


@pytest.mark.parametrize("variant", ["stud", "razz"])
def test_stud_streets(variant):
    dead = [value + suit for value in "KQJT9876" for suit in "shdc"]
    for deal in kept(["rank(p1, fifth)", "rank(p1, sixth)"], variant=variant, players=["As", "random"], dead=dead):
        expected = [showdown(variant, [read_cards(deal["p1"])[:cards]], [])[0][0] for cards in (5, 6)]
        assert [deal["rank(p1, fifth)"], deal["rank(p1, sixth)"]] == expected


@pytest.mark.parametrize("variant", ["omaha_hi_lo", "stud_hi_lo"])
def test_who_takes_what(variant):
    measures = [f"{name}(p1)" for name in ("wins", "ties", "scoops", "share", "low")]
    for deal in kept(measures, variant=variant, dead=[value + suit for value in "KQJ67" for suit in "shdc"]):
        holes, board = [read_cards(deal[f"p{n}"]) for n in (1, 2, 3)], read_cards(deal.get("board", ""))
        high, whole = (showdown(game, holes, board)[1][0] for game in (variant.removesuffix("_hi_lo"), variant))
        low = max(map(ace_to_five, fives(variant, holes[0], board))) >= (8, [-8, -7, -6, -5, -4])
        assert [deal[text] for text in measures] == [high == 1, 0 < high < 1, whole == 1, int(100 * whole), low]


def test_groups_by_hand_and_by_card_have_readable_labels():
    def groups(by, **keys):
        players = run_one(game="poker", players=["random", "AsAh"], board="Kc7d2h", by=by, **keys).equity
        return players.query("player == 1").set_index("group")["matches"].iloc[1:]

    classes = groups("starting_hand(p1)")
    assert (len(classes), list(classes.index[:3])) == (169, ["AA", "AKs", "AKo"])
    assert_near(classes["QJs"] / 10**6, 4 / 1081, 10**6)
    assert set(groups("combo(p1)", condition="in_range(p1, AA, KQs:0.5)").index) == {"AcAd", "KsQs", "KhQh", "KdQd"}
    assert len(turns := groups("card(turn)")) == 47
    assert "Kc" not in turns.index
    assert list(groups("card(river)", condition="on_board(Td) and not on_board(Td, turn)").index) == ["Td"]


@pytest.mark.parametrize("street", ["flop", "river"])
@pytest.mark.parametrize("variant", ["holdem", "short_deck", "omaha_hi_lo"])
def test_the_nuts_are_what_no_unseen_cards_beat(variant, street):
    # A narrow pack makes the nuts common, and blockers matter.
    left = ["As", "Ah", "Ad", "Ks", "Kd", "9s", "9h", "8s", "8h", "8c", "7s", "7d", "6s", "6h"]
    left += ["Ts", "Jd"] if variant == "short_deck" else ["5s", "2d", "3s"]
    ranks = "6789TJQKA" if variant == "short_deck" else "23456789TJQKA"
    dead = [rank + suit for rank in ranks for suit in "shdc" if rank + suit not in left]
    words = ["nuts", "nut_low"] if variant == "omaha_hi_lo" else ["nuts"]
    keys = {"players": ["random"] * 2, "dead": dead, "average": {word: f"{word}(p1, {street})" for word in words}}
    deals = run_one(game="poker", variant=variant, **keys, trials=1000, keep=1000).deals("it")
    deals = deals.groupby(words).head(30 // len(words))  # some deals with each answer
    for deal in deals.to_dict("records"):
        own, board = read_cards(deal["p1"]), read_cards(deal["board"])[: 3 if street == "flop" else 5]
        rivals = itertools.combinations(set(read_cards("".join(left))) - {*own, *board}, 2)
        high, *others = [made_hands(variant, list(hole), board) for hole in (own, *rivals)]
        assert deal["nuts"] == (high[0] >= max(other[0] for other in others))
        if "nut_low" in words:
            assert deal["nut_low"] == (high[1] >= max(EIGHT_LOW, *(other[1] for other in others)))
    assert all(0 < deals[word].sum() < len(deals) for word in words)


@pytest.mark.parametrize("street", ["flop", "turn"])
@pytest.mark.parametrize(
    ("variant", "ranks"),
    [("holdem", "A234567K"), ("short_deck", "A6789TJ"), ("omaha", "A23456K"), ("omaha_six", "56789K")],
)
def test_draws_where_the_pack_is_full_of_them(variant, ranks, street):
    pack = "6789TJQKA" if variant == "short_deck" else "23456789TJQKA"
    dead = [rank + suit for rank in pack if rank not in ranks for suit in "shdc"]
    measures = [f"flush_draw(p1, {street})", f"straight_draw(p1, {street})"]
    for deal in kept(measures, 40 if "omaha" in variant else 300, variant=variant, players=["random"] * 2, dead=dead):
        hole, board = read_cards(deal["p1"]), read_cards(deal["board"])[: STREETS[street]]
        assert tuple(deal[text] for text in measures) == draws(variant, hole, board)


@pytest.mark.parametrize(
    ("variant", "hand", "board", "outs"),
    [
        ("holdem", "Ad4c", "6s7h8d9c", 0),  # a five makes a higher straight on the board
        ("holdem", "AdJc", "6s7h8d9c", 1),
        ("holdem", "AdQc", "3s4h5d6c", 0),
        ("short_deck", "AdKc", "7s8h9dTc", 0),
        ("omaha", "AdKc5s4s", "6s7h8d9c", 0),  # it has a straight already
        ("omaha_six", "9s9h9d9cJsTs", "8d7c2h2d", 3),  # a six, a ten or a jack; no nine is left
    ],
)
def test_a_straight_draw_must_beat_the_board_and_be_able_to_come(variant, hand, board, outs):
    (deal,) = kept(["straight_draw(p1, turn)"], 1, variant=variant, players=[hand, "random"], board=board)
    assert deal["straight_draw(p1, turn)"] == draws(variant, read_cards(hand), read_cards(board))[1] == outs


@pytest.mark.parametrize("variant", ["holdem", "short_deck", "razz"])
def test_rankings_have_the_names_that_players_use(variant):
    def key(name, **keys):
        table = {"game": "poker", "variant": variant, "players": ["random"] * 2}
        return planned(**table, condition=f"rank(p1) == {name}", **keys).key(1)

    names = {"trips": "three_of_a_kind", "QUADS": "four_of_a_kind", "boat": "full_house", "one_pair": "pair"}
    assert [key(name) for name in names] == [key(name) for name in names.values()]
    assert key("trips", define={"trips": "pair"}) == key("pair")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"condition": "flush(p1)"}, r"'flush' is a ranking, not a function: write rank\(p1\) == flush,"),
        ({"condition": "TRIPS(p1, flop)"}, r"write rank\(p1\) == TRIPS,"),
        ({"condition": "badugi(p1)", "variant": "badugi"}, r"write rank\(p1\) == badugi,"),
        ({"condition": "flush(p1)", "define": {"flush": "rank(p1) == FLUSH"}}, "'flush' has no parameters"),
        ({"condition": "low(p1)"}, "'low' is for hi-lo, and this is hold'em"),
        ({"condition": "nut_low(p1)", "variant": "stud_hi_lo"}, "'nut_low' needs a board, and stud hi-lo has none"),
    ],
)
def test_a_call_of_a_name_that_is_no_function_here_says_why(keys, words):
    with pytest.raises(InputError, match=words):
        planned(game="poker", players=["As", "random"], **keys)


def test_a_study_may_define_a_function_with_the_name_of_a_ranking():
    keys = {"game": "poker", "players": ["AsKs"], "board": "Qs7s2s4d4c", "method": "exact"}
    found = run_one(**keys, define={"flush(who)": "rank(who) == FLUSH"}, average="flush(p1)")
    assert found.averages["mean"].tolist() == [1]
