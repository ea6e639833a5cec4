"""A function cannot make an enumeration wrong, whatever it declares. Each test plants a function of its own."""

import pytest

from cardsim import Card, InputError, Suit
from cardsim.games.poker.aspects import ALL_SUITS, CARDS, POT, named_suit, street
from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.functions import registry
from cardsim.games.poker.functions.arguments import Holder
from cardsim.games.poker.functions.cards import card_functions
from cardsim.games.poker.functions.deal_view import UndeclaredAspectError
from cardsim.games.poker.kernels.declarations import AddCards
from cardsim.games.poker.ranges import read_range
from cardsim.games.poker.variants import HOLDEM
from cardsim.query.functions import WHOLE_DEAL, Aspect, Function
from cardsim.text.located import Source, Text
from tests.support import planned, run_one

UNKNOWN = Aspect("something new")
HEADS_UP = {"game": "poker", "players": ["AsAh", "random"], "board": "2s2h2d2c", "average": "planted"}


@pytest.fixture
def plant(monkeypatch):
    def plant(looks_at, build):
        function = Function("planted", [0], lambda deal, call: build(deal), looks_at)
        monkeypatch.setattr(registry, "card_functions", lambda table: card_functions(table) | {"planted": function})

    return plant


def test_the_whole_deal_is_enumerated_in_every_order_and_suit(plant):
    def second_card_is_the_king_of_diamonds(deal):  # no method of the view tells the order of a player's cards
        return deal.graph.between(deal._showdown.row(deal.table.hands[1][1]), 46, 46)

    plant([WHOLE_DEAL], second_card_is_the_king_of_diamonds)
    results = run_one(method="exact", **HEADS_UP)
    assert results.averages["exact"].tolist() == ["1/46"]
    assert results.scenarios["deals"].tolist() == [46 * 45 * 44]
    assert results.equity["exact"].equals(run_one(method="exact", **HEADS_UP | {"average": "wins(p1)"}).equity["exact"])


@pytest.mark.parametrize("aspect", [WHOLE_DEAL, UNKNOWN])
def test_nothing_is_folded_over_the_whole_deal_or_an_unknown_aspect(plant, aspect):
    plant([POT], lambda deal: deal.winners(0, None, low=False))
    assert any("heads_up" in kernel.code for kernel in planned(method="exact", **HEADS_UP).plan.program.kernels)
    plant([POT, aspect], lambda deal: deal.winners(0, None, low=False))
    unfolded = planned(method="exact", **HEADS_UP).plan
    assert not any("heads_up" in kernel.code for kernel in unfolded.program.kernels)
    assert unfolded.size == 46 * 45 * 44


def test_an_unknown_aspect_stops_the_folding_of_suits(plant):
    def is_a_diamond(deal):  # it gets round the view, as a function with an aspect of its own would have to
        return deal.graph.truth(deal.board(None)._suits[Suit.DIAMONDS])

    plant([CARDS, UNKNOWN], is_a_diamond)
    results = run_one(method="exact", **HEADS_UP | {"board": "2s2h3s3h"})
    assert results.averages["exact"].tolist() == ["13/46"]


def test_a_whole_deal_that_is_too_long_is_refused_or_sampled(plant):
    plant([WHOLE_DEAL], lambda deal: deal.board_card(0))
    keys = HEADS_UP | {"players": ["random", "random"], "board": ""}
    with pytest.raises(InputError, match=r"no exact answer here: it would go through 1.3e\+15 deals"):
        planned(method="exact", **keys)
    assert planned(method="auto", trials=1e9, **keys).method == "sample"


def test_a_named_suit_is_kept_apart(plant):
    plant([CARDS, named_suit(Suit.DIAMONDS)], lambda deal: deal.graph.truth(deal.hole_cards(1)._suits[Suit.DIAMONDS]))
    results = run_one(method="exact", **HEADS_UP)
    assert results.averages["exact"].tolist() == ["158/345"]  # 1 - (34 / 46) * (33 / 45)


def add_no_cards(deal):
    return deal.call(AddCards, before=deal.board(None), cards=[], after=[(0, 8191)] * 4).after[0]


def in_hearts(deal):
    return deal.in_range(Holder(1, None), read_range(Text.of(Source("KhQh", "range")), HOLDEM))


@pytest.mark.parametrize("method", ["sample", "exact"])
@pytest.mark.parametrize(
    ("looks_at", "build", "missing"),
    [
        ([], lambda deal: deal.winners(0, None, low=False), "who takes the pot"),
        ([UNKNOWN], lambda deal: deal.claim(0).outcome, "who takes the pot"),
        ([POT], lambda deal: deal.ranking(0, None), "the cards of p"),
        ([POT], lambda deal: deal.starting_hand(1), "the cards of p"),
        ([CARDS], lambda deal: deal.ranking(0, 3), "the first 3"),
        ([CARDS, street(4)], lambda deal: deal.nuts(0, 3, low=False), "the first 3"),
        ([CARDS], lambda deal: deal.board_has(Card.from_letters("Kc"), None), "clubs"),
        ([CARDS, named_suit(Suit.CLUBS)], lambda deal: deal.board_has(Card.from_letters("Kd"), None), "diamonds"),
        ([CARDS], lambda deal: deal.combo(1), "spades"),
        ([CARDS], add_no_cards, "spades"),
        ([CARDS], in_hearts, "lies in this range"),
        ([CARDS, street(5), *ALL_SUITS], lambda deal: deal.board_card(4), "the first 4"),
    ],
)
def test_a_false_declaration_fails_as_a_bug(plant, looks_at, build, missing, method):
    plant(looks_at, build)
    with pytest.raises(UndeclaredAspectError, match=f"'planted' looks at more than its looks_at declares: .*{missing}"):
        planned(method=method, **HEADS_UP)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("rank(p1) == set", r"as in set\(p1, flop\); the ranking is called 'trips'"),
        ("high_card(flop, 1)", r"write it as high_card\(flop\) or high_card\(p1\); the ranking is called 'nothing'"),
    ],
)
def test_a_function_that_shares_its_name_with_a_ranking_says_so(condition, words):
    with pytest.raises(InputError, match=words):
        planned(game="poker", players=["AsAh", "random"], condition=condition)


def test_suits_are_not_folded_where_they_decide_which_cards_come_first():
    """The first two cards of AKK32 are the ace and one of the kings, and its suit is the ace's one time in four."""
    keys = {"game": "poker", "variant": "deuce_seven", "players": ["AKK32", "QQQQJ"], "method": "exact"}
    assert run_one(**keys, average="in_range(p1, xx)").averages["exact"].tolist() == ["1/4"]


def test_suits_are_still_folded_if_such_a_question_is_about_ranks(monkeypatch):
    found, of = [], Symmetry.of
    monkeypatch.setattr(Symmetry, "of", lambda *arguments: found.append(of(*arguments)) or found[-1])
    for question in ("in_range(p1, AK)", "in_range(p1, xx)", "in_range(p1, xxy)"):
        planned(game="poker", variant="deuce_seven", players=["AKK32", "QQQQJ"], method="exact", average=question)
    assert [symmetry.ways for symmetry in found] == [24, 1, 24]
