"""`cardsim.equity` and `cardsim.evaluate`, which answer one poker question with no study and no folder."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from cardsim.api.arguments import as_text, read_whole_number
from cardsim.errors import InputError, reporting_out_of_memory
from cardsim.model.cards import Card
from cardsim.model.columns import COLUMNS, HI_LO_COLUMNS
from cardsim.model.scenario import draw_seed
from cardsim.text.entry import MAX_SEED
from cardsim.text.located import Text, plain
from cardsim.text.warnings import collect_warnings, warn

if TYPE_CHECKING:
    import numpy.typing as npt
    import pandas as pd

Cards: TypeAlias = str | Iterable[Card | str]
Hands: TypeAlias = "npt.ArrayLike | Iterable[Card | str | int] | Iterable[Iterable[Card | str | int]]"


@reporting_out_of_memory()
@collect_warnings()
def equity(
    *players: Cards | os.PathLike[str],
    board: Cards | None = None,
    dead: Cards | None = None,
    variant: str = "holdem",
    trials: float | None = None,
    precision: float | str | None = None,
    method: str = "auto",
    seed: int | None = None,
) -> "pd.DataFrame":
    """Each player's wins, ties and equity, with the columns of `Results.equity`. `attrs["seed"]` is the seed.

    A player is cards, a range, the `Path` of a file with a range, or `random`. The other arguments are a poker
    scenario's keys. With neither `trials` nor `precision`, the answer is exact, or good to a hundredth of a percent,
    or as good as about a second allows.

    >>> equity("AsAh", "KsKh")["exact"].tolist()
    ['707495/856152', '148657/856152']

    Raises:
        InputError: An argument is at fault.
    """
    from cardsim.results.parquet import as_arrow
    from cardsim.results.tables import build_tables
    from cardsim.runs.poker import run_equity

    if len(players) < 2:
        raise InputError("give two hands or more, as in equity('AsAh', 'QQ+,AKs'); 'random' is any hand")
    hands = [player_text(player, f"player {number}") for number, player in enumerate(players, 1)]
    piles = {key: cards_text(cards, key) for key, cards in {"board": board, "dead": dead}.items() if cards is not None}
    others = {"variant": variant, "trials": trials, "precision": precision, "method": method}
    keys = {key: as_text(value, key) for key, value in others.items() if value is not None}
    seed = draw_seed() if seed is None else read_whole_number(seed, "seed", 0, MAX_SEED)
    result = run_equity(hands, keys | {key: text for key, text in piles.items() if text.value.strip()}, seed)
    columns = {name: kind for name, kind in COLUMNS["equity"].items() if name not in ("scenario", "group")}
    rows = build_tables([result])["equity"]
    columns |= {name: "double" for name in HI_LO_COLUMNS if name in rows[0]}
    frame: pd.DataFrame = as_arrow(rows, columns).to_pandas()
    frame.attrs["seed"] = seed
    return frame


@reporting_out_of_memory()
def evaluate(hands: Hands, board: "Hands | None" = None, *, variant: str = "holdem") -> "pd.DataFrame":
    """Rank poker hands: a row for each, with its `strength` and its `ranking`.

    A better hand has a greater `strength`, in lowball too, and equal hands have the same. Its digits mean no more
    than that. `ranking` is an ordered category. A hi-lo variant adds `low`, a strength that is 0 for no low.

    >>> ranked = evaluate(["AsKs", "7h7d"], board="Qs Js Ts 7c 2d")
    >>> ranked["ranking"].tolist(), int(ranked["strength"].idxmax())
    (['STRAIGHT_FLUSH', 'THREE_OF_A_KIND'], 0)

    Args:
        hands: An integer array with a row of `Card.number`s for each hand, which is quickest; or a list of hands
            of one size, each as text or as a list of `Card`s; or one hand. A pandas index is kept.
        board: Cards that join every hand, or a row of them for each. A hand and its board have five to seven cards,
            or up to nine in hold'em. In Omaha a hand with no `board` has its hole cards first, then the board's.
        variant: As in a study.

    Raises:
        InputError: A card is unknown or repeated, or the hands have the wrong size or type.
    """
    import pandas as pd

    from cardsim.games.poker.functions.strengths import rank_hands
    from cardsim.games.poker.notation.arrays import read_hands
    from cardsim.games.poker.variants import read_variant

    rules = read_variant(as_text(variant, "variant"))
    own, shared = read_hands(hands, "hands"), read_hands([] if board is None else board, "board")
    found = rank_hands(own, shared if shared.shape[1] else shared.reshape(1, 0), rules)
    kind = pd.CategoricalDtype(list(rules.rankings), ordered=True)
    columns: dict[str, Any] = {"strength": found.strength}
    columns["ranking"] = pd.Categorical.from_codes(found.ranking, dtype=kind, validate=False)
    if found.low is not None:
        columns["low"] = found.low
    indexed = (part for part in (hands, board) if isinstance(part, pd.Series | pd.DataFrame))
    index = next((part.index for part in indexed if len(part) == len(found.strength)), None)
    return pd.DataFrame(columns, index, copy=False)


def player_text(player: object, name: str) -> Text:
    """Turn a player's argument into text.

    A list of several hands becomes one range. That gets a warning, since the caller may have wanted a matchup for each.
    """
    from cardsim.games.poker.notation.players import is_one_card

    if isinstance(player, os.PathLike):
        return as_text(f"file:{os.fspath(player)}", name)
    if isinstance(player, str) or not isinstance(player, Iterable):
        return cards_text(player, name)
    items = list(player)
    text = cards_text(items, name)
    if len(items) > 1 and not all(is_one_card(plain(str(item))) for item in items):
        message = (
            f"the {len(items):,} items of this {type(player).__name__} are joined into one player's {text.quoted}; "
            "call equity once for each matchup, or if one range is meant, write it as text with commas"
        )
        warn(text, "hands joined into a range", message)
    return text


def cards_text(cards: object, name: str) -> Text:
    """Turn text, a `Card` or a list of cards into text."""
    if isinstance(cards, str | Card):
        return as_text(cards, name)
    if not isinstance(cards, Iterable):
        raise InputError(f"{name}: expected text or a list of Cards, not {cards!r:.60}")
    return as_text(" ".join(f"{card:T}" if isinstance(card, Card) else str(card) for card in cards), name)
