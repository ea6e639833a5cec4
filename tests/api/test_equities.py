"""`cardsim.equities`."""

import random

import numpy as np
import pandas as pd
import pytest

import cardsim
from cardsim import Card, InputError
from cardsim.games.poker.notation.cards import CARD_LETTERS
from cardsim.runs import equities as running

FIGURES = ["equity", "win", "tie", "stderr"]


def frame_of(*rows, index=None):
    return pd.DataFrame(rows, index, ["hero", "villain", "board"])


def figures(row, *numbers):
    return [[row[f"{figure}_{number}"] for figure in FIGURES] for number in numbers]


def test_each_row_is_what_equity_gives_for_it(tmp_path):
    (tmp_path / "range.txt").write_text("QQ+,AK")
    rows = [
        ["AsAh", "KsKh", None],
        [[Card.from_letters("7c"), "7d"], "a♠ k♠", ["Qs", "7h", "2s"]],
        ["AsKd", tmp_path / "range.txt", "Kc 7d 2h ?? 5s"],
        ["22+", "random", ""],
        ["As", "KdKc", np.nan],
    ]
    found = cardsim.equities(frame_of(*rows, index=list("edcba")), seed=3)
    assert list(found) == [f"{figure}_{number}" for number in (1, 2) for figure in FIGURES] + ["method"]
    assert (list(found.index), found.attrs["seed"]) == (list("edcba"), 3)
    for (*players, board), (_, row) in zip(rows, found.iterrows(), strict=True):
        alone = cardsim.equity(*players, board=None if board is np.nan else board, seed=3)
        assert figures(row, 1, 2) == alone[FIGURES].to_numpy().tolist()
        assert row["method"] == ("exact" if alone["exact"].notna().all() else "sample")
    assert set(found["method"]) == {"exact", "sample"}


def test_a_row_does_not_depend_on_the_others_and_equal_rows_are_dealt_once(monkeypatch):
    rows = [["22+", "random", None], ["AsAh", "KsKh", "2c3c4c"], ["AK", "15%", None], ["22+", "random", None]]
    monkeypatch.setattr(running, "_WINDOW_SCENARIOS", 1)
    dealt, run = [], running.ScenarioRun
    monkeypatch.setattr(running, "ScenarioRun", lambda *given: dealt.append(given) or run(*given))
    together = cardsim.equities(frame_of(*rows), precision=0.01, seed=1)
    assert len(dealt) == 3
    apart = [cardsim.equities(frame_of(row), precision=0.01, seed=1) for row in rows]
    pd.testing.assert_frame_equal(together, pd.concat(apart, ignore_index=True))
    assert 0.001 < together["stderr_1"][0] <= 0.01
    assert cardsim.equities(frame_of(rows[0]), precision=0.01, seed=2)["equity_1"][0] != together["equity_1"][0]


def test_more_rows_than_one_batch_holds():
    rng = random.Random(1)
    deals = ("".join(rng.sample(CARD_LETTERS, 9)) for _ in range(25_000))
    frame = frame_of(*([cards[:4], cards[4:8], cards[8:]] for cards in deals))
    hero, villain = (cardsim.evaluate(frame[name], frame["board"])["strength"] for name in ("hero", "villain"))
    found = cardsim.equities(frame)
    assert found["equity_1"].tolist() == ((np.sign(hero - villain) + 1) / 2).tolist()
    assert found["tie_2"].tolist() == (hero == villain).tolist()


def test_an_empty_cell_is_an_absent_player_and_the_others_keep_their_numbers():
    frame = pd.DataFrame({"a": ["AsAhKsKh", None], "b": [" ", "AA**"], 3: "JdTc9d8c", "flop": "2c3c4d", "out": "5c"})
    options = {"variant": "plo", "seed": 1}
    found = cardsim.equities(frame, ["a", "b", 3], board="flop", dead="out", **options)
    for row, first, absent, hand in ((0, 1, 2, "AsAhKsKh"), (1, 2, 1, "AA**")):
        alone = cardsim.equity(hand, "JdTc9d8c", board="2c3c4d", dead="5c", **options)
        assert figures(found.iloc[row], first, 3) == alone[FIGURES].to_numpy().tolist()
        assert np.isnan(figures(found.iloc[row], absent)).all()


@pytest.mark.parametrize("dtype", [object, "string", "category", "string[pyarrow]"])
def test_any_type_of_text_column(dtype):
    frame = frame_of(["AsAh", "KsKh", "2c3c4d"], ["AsAh", "7c7d", "2c3c4d5h"])
    joined = pd.concat([frame[:1].astype(dtype), frame[1:].astype(dtype)]).astype(dtype)
    pd.testing.assert_frame_equal(cardsim.equities(joined), cardsim.equities(frame))


def test_pairs_that_pandas_read_as_numbers_no_rows_and_no_board():
    numbers, text = (frame_of([pair, "AsKs", "2c3c4d"]) for pair in (77, "77"))
    pd.testing.assert_frame_equal(cardsim.equities(numbers), cardsim.equities(text))
    assert cardsim.equities(frame_of()).shape == (0, 9)
    assert cardsim.equities(text[:0], errors="coerce").shape == (0, 10)
    razz = pd.DataFrame({"hero": ["As2s3s4s5s6s7s"], "villain": ["KhKdKcQhQdQc"]})
    assert cardsim.equities(razz, variant="razz")["equity_1"].tolist() == [1]


BAD_ROWS = [
    (["AsAh", "KsKh", "Kc Kc 2d"], "column 'board': board 'Kc Kc 2d' has the king of clubs twice"),
    (["AsAh", "AsKh", None], "column 'villain': hand 'AsKh' has the ace of spades, which is already in hand 'AsAh'"),
    (["AsAh", "KsKh", "2c3c4c5c6c7c"], "column 'board': board '2c 3c 4c 5c 6c 7c' has 6 cards"),
    (["AsAh", "QQ++", None], "column 'villain': "),
    ([None, "KsKh", None], "column 'hero': the cell is empty, so this row has 1 player"),
    (["AsAh", "KsKh", 1.5], "column 'board': expected text or a list of Cards, not 1.5"),
    (["As\ud800", "KsKh", None], "column 'hero': "),
]


@pytest.mark.parametrize(("row", "words"), BAD_ROWS, ids=range(len(BAD_ROWS)))
def test_the_first_bad_row_is_named_before_anything_is_dealt(monkeypatch, row, words):
    monkeypatch.setattr(running, "ScenarioRun", None)
    rows = [["AA", "KK", None], row, ["AsAs", "KK", None], [True, "KK", None]]
    with pytest.raises(InputError) as raised:
        cardsim.equities(pd.DataFrame(rows, ["a", "hand 7", "c", "d"], ["hero", "villain", "board"], dtype=object))
    assert str(raised.value).startswith(f"row 'hand 7', {words}")


def test_coerce_gives_a_bad_row_nulls_and_a_message():
    rows = [["AsAh", "KsKh", "2c3c4d"], *(row for row, _ in BAD_ROWS)] * 2
    found = cardsim.equities(pd.DataFrame(rows, [5] * len(rows), ["hero", "villain", "board"], object), errors="coerce")
    for (_, row), words in zip(found.iterrows(), [None, *(words for _, words in BAD_ROWS)] * 2, strict=True):
        assert row["message"].startswith(words) if words else pd.isna(row["message"])
        assert row.drop("message").isna().tolist() == [bool(words)] * 9


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"frame": [["AsAh", "KsKh"]]}, "frame: expected a pandas DataFrame, not a list"),
        ({"players": "hero"}, "players: expected the names of 2 to 100 columns"),
        ({"players": ["hero"]}, "players: expected the names"),
        ({"players": ["hero", "vilain"]}, "no column 'vilain'; did you mean 'villain'?"),
        ({"board": "flop"}, "pass board=None"),
        ({"dead": ["board"]}, "dead: expected the name of a column, not a list"),
        ({"frame": frame_of().rename(columns={"board": "hero"})}, "more than one column 'hero'"),
        ({"variant": "omha"}, "variant: unknown variant"),
        ({"precision": 0}, "precision: 'precision' must be above 0"),
        ({"seed": -1}, "seed: "),
        ({"errors": "ignore"}, "errors: expected 'raise' or 'coerce'"),
    ],
)
def test_a_bad_argument_is_an_error_even_with_coerce(arguments, words):
    with pytest.raises(InputError) as raised:
        cardsim.equities(**{"frame": frame_of(["AsAh", "KsKh", None]), "errors": "coerce"} | arguments)
    assert words in str(raised.value)
