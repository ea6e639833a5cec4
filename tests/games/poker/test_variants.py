import json
from fractions import Fraction

import jsonschema
import pokerkit
import pytest

import cardsim
from cardsim import InputError
from cardsim.cli.completion import KeyWords
from cardsim.games.poker.variants import VARIANTS
from cardsim.study.schema import study_schema
from tests.oracles.poker import read_cards, showdown
from tests.support import ROOT, assert_near, planned, run_one

EXACT = json.loads((ROOT / "data" / "poker_exact.json").read_text())
POKERKIT = {
    "holdem": [pokerkit.StandardHighHand],
    "short_deck": [pokerkit.ShortDeckHoldemHand],
    "omaha": [pokerkit.OmahaHoldemHand],
    "omaha_hi_lo": [pokerkit.OmahaHoldemHand, pokerkit.OmahaEightOrBetterLowHand],
    "stud": [pokerkit.StandardHighHand],
    "stud_hi_lo": [pokerkit.StandardHighHand, pokerkit.EightOrBetterLowHand],
    "razz": [pokerkit.RegularLowHand],
    "deuce_seven": [pokerkit.StandardLowHand],
    "five_card_draw": [pokerkit.StandardHighHand],
    "ace_five": [pokerkit.RegularLowHand],
    "badugi": [pokerkit.BadugiHand],
}
POKERKIT |= dict.fromkeys(("omaha_five", "omaha_six", "courchevel"), POKERKIT["omaha"])
POKERKIT |= dict.fromkeys(("omaha_five_hi_lo", "courchevel_hi_lo"), POKERKIT["omaha_hi_lo"])


@pytest.mark.parametrize("row", EXACT, ids=lambda row: row["name"])
def test_sampling_finds_the_enumerated_result(row):
    keys = {key: row[key] for key in ("variant", "players", "board", "dead")}
    players = run_one(game="poker", **keys, method="sample", trials=3_000_000).equity
    for column in ("win", "equity"):
        for estimate, exact in zip(players[column], row[column], strict=True):
            assert_near(estimate, float(Fraction(exact)), 3_000_000)
    if "seat_by_seat_equity" in row:
        assert max(abs(players["equity"] - row["seat_by_seat_equity"])) > 0.05


def showdowns(variant, deals, dead=""):
    """Each deal's hole cards, board and rankings; and the equities."""
    results = run_one(
        game="poker", variant=variant, players=["As", "random", "random"], dead=dead, trials=deals, keep=deals,
        average={f"rank{n}": f"rank(p{n})" for n in (1, 2, 3)},
    )  # fmt: skip
    rows = results.deals("it").to_dict("records")
    deals = [
        ([row[f"p{n}"] for n in (1, 2, 3)], row.get("board", ""), [row[f"rank{n}"] for n in (1, 2, 3)]) for row in rows
    ]
    return deals, results.equity["equity"].tolist()


@pytest.mark.parametrize("pack", ["whole", "few ranks", "few suits"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_random_showdowns_agree_with_the_oracle(variant, pack):
    # Narrow packs make quads, straight flushes, ties and paired lows common.
    values = "6789TJQK" if variant.startswith("short") else "KQJT98765432"
    dead = {"whole": [], "few ranks": [v + s for v in values[: len(values) - 5] for s in "shdc"]}
    dead["few suits"] = [v + s for v in values for s in "dc"]
    deals, equities = showdowns(variant, 250, dead[pack])
    totals = [0, 0, 0]
    for holes, board, rankings in deals:
        expected, shares = showdown(variant, list(map(read_cards, holes)), read_cards(board))
        assert rankings == expected
        totals = [total + share for total, share in zip(totals, shares, strict=True)]
    assert equities == [float(total / 250) for total in totals]


@pytest.mark.parametrize("variant", POKERKIT)
def test_random_showdowns_agree_with_pokerkit(variant):
    deals, equities = showdowns(variant, 80)
    totals = [0, 0, 0]
    for holes, board, _ in deals:
        contests = [[kind.from_game_or_none(hole, board) for hole in holes] for kind in POKERKIT[variant]]
        winners = [
            [hand is not None and hand == max(filter(None, hands)) for hand in hands]
            for hands in contests
            if any(hands)
        ]
        for seat in range(3):
            totals[seat] += sum(Fraction(won[seat], sum(won)) for won in winners) / len(winners)
    assert equities == [float(total / 80) for total in totals]


@pytest.mark.parametrize(("variant", "most"), [("holdem", 23), ("short_deck", 15), ("omaha_six", 7), ("razz", 7)])
def test_as_many_players_as_the_deck_allows(variant, most):
    results = run_one(game="poker", variant=variant, players=["random"] * most, trials=100_000)
    assert_near(results.equity["equity"].iloc[-1], 1 / most, 100_000)
    with pytest.raises(InputError, match="too few cards are left"):
        planned(game="poker", variant=variant, players=["random"] * (most + 1))


def test_the_names_of_rankings_follow_the_variants_order():
    def holds(variant, test):
        return planned(game="poker", variant=variant, players=["random"] * 2, condition=test).plan.always

    assert holds("short_deck", "flush > full_house and straight > three_of_a_kind")
    assert holds("short_deck_trips_beat_straight", "three_of_a_kind > straight")
    assert holds("razz", "nothing > pair")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"variant": "short_deck", "players": ["As5s", "random"]}, "five of spades, which a short deck lacks"),
        ({"variant": "stud", "players": ["As", "Ks"], "board": "2c"}, "and stud has none"),
        ({"variant": "omaha", "players": ["AsKsQsJsTs", "random"]}, "has 5 cards, and Omaha deals 4"),
        ({"variant": "omaha", "hands": "As Ks Qs Js Ts"}, "goes with 'players'"),
        ({"variant": "omha", "players": ["As", "Ks"]}, "did you mean 'omaha'"),
    ],
)
def test_mistakes(keys, words):
    with pytest.raises(InputError, match=words):
        planned(game="poker", **keys)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("NLHE", "holdem"),
        ("Hold'em", "holdem"),
        ("plo", "omaha"),
        ("PLO5", "omaha_five"),
        ("plo 6", "omaha_six"),
        ("PLO-8", "omaha_hi_lo"),
        ("Omaha Hi/Lo", "omaha_hi_lo"),
        ("Big O", "omaha_five_hi_lo"),
        ("Stud8", "stud_hi_lo"),
    ],
)
def test_a_variant_has_the_names_that_players_use(typed, name):
    table = {"game": "poker", "players": ["AA", "random"]}
    assert planned(**table, variant=typed).key(1) == planned(**table, variant=name).key(1)
    jsonschema.validate({"scenarios": [{**table, "variant": typed}]}, study_schema())


def test_those_names_serve_in_python_in_the_tables_and_in_the_shell():
    assert "low" in cardsim.evaluate("As2s3d4d", "5h6h7c", variant="PLO8")
    results = run_one(game="poker", variant="Short Deck", players=["AA", "KK"], trials=5000, frequency="rank(p1)")
    labels = list(results.frequencies["label"].cat.categories)
    assert labels.index("FLUSH") > labels.index("FULL_HOUSE")
    offered = [item.value for item in KeyWords("variant", "poker").shell_complete(None, None, "plo")]
    assert offered == ["plo", "plo4", "plo5", "plo6", "plo8"]
