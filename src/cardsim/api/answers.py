"""The public functions that answer one question, with no study and no folder."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from cardsim.errors import InputError
from cardsim.model.cards import Card
from cardsim.model.columns import COLUMNS
from cardsim.model.scenario import draw_seed
from cardsim.text.entry import MAX_COUNT, MAX_SEED, whole_number
from cardsim.text.located import Source, Text, plain, read_file
from cardsim.text.warnings import collect_warnings, warn

if TYPE_CHECKING:
    import numpy.typing as npt
    import pandas as pd

Cards: TypeAlias = str | Iterable[Card | str]
Hands: TypeAlias = "npt.ArrayLike | Iterable[Card | str | int] | Iterable[Iterable[Card | str | int]]"

_MOST_DEALS = 100_000_000
"""In one DataFrame. They take some tens of gigabytes on the way."""
_FILE_NAME = re.compile(r"(?!.*\bpredeal\s)[^\n()<>=#;]*\.[A-Za-z]\w*")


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
    from cardsim.runs.single import ask_equity

    if len(players) < 2:
        raise InputError("give two hands or more, as in equity('AsAh', 'QQ+,AKs'); 'random' is any hand")
    hands = [_player(player, f"player {number}") for number, player in enumerate(players, 1)]
    piles = {key: _cards(cards, key) for key, cards in {"board": board, "dead": dead}.items() if cards is not None}
    others = {"variant": variant, "trials": trials, "precision": precision, "method": method}
    keys = {key: _text(value, key) for key, value in others.items() if value is not None}
    seed = draw_seed() if seed is None else _number(seed, "seed", 0, MAX_SEED)
    result = ask_equity(hands, keys | {key: text for key, text in piles.items() if text.value.strip()}, seed)
    if result.stopped_by == "error":
        raise InputError(result.message)
    columns = {name: kind for name, kind in COLUMNS["equity"].items() if name not in ("scenario", "group")}
    frame: pd.DataFrame = as_arrow(build_tables([result])["equity"], columns).to_pandas()
    frame.attrs["seed"] = seed
    return frame


@collect_warnings()
def deals(
    script: str | os.PathLike[str],
    count: float | None = None,
    *,
    seed: int | None = None,
    trials: float | None = None,
    params: Mapping[int, object] | None = None,
) -> "pd.DataFrame":
    """The bridge deals that `cardsim dealer` would print for a script. `attrs["seed"]` is the seed.

    A row has the deal's number, the four hands, and the value of each `average` and `frequency` of the script.

    >>> strong = deals('condition hcp(north) >= 22 action average "points" hcp(north)', 5, seed=1)
    >>> list(strong), bool(strong["points"].min() >= 22)
    (['deal', 'north', 'east', 'south', 'west', 'points'], True)

    Args:
        script: A dealer script, or the path of one.
        count: How many deals to give. By default the script's `produce`, or else 40.
        seed: By default the script's, or else one that is drawn.
        trials: The most deals to look through: by default the script's `generate`, or else 1e9. If they hold
            too few matches, those are given, and a warning is logged.
        params: The text for `$0` to `$9`.

    Raises:
        InputError: The script or an argument is at fault, or no deal can meet the condition.
    """
    from cardsim.api.script_deals import script_deals
    from cardsim.games.bridge.script import statements

    if not isinstance(params, Mapping | None):
        raise InputError("'params' maps a parameter's number to its text, as in {0: 'west'}")
    texts = {_number(number, "params", 0, 9): str(text) for number, text in (params or {}).items()}
    parsed = statements.read_script(_script(script), texts)
    parsed.produce = _number(parsed.produce or 40 if count is None else count, "count", 1, _MOST_DEALS)
    parsed.generate = _number(parsed.generate or 10**9 if trials is None else trials, "trials", 1, MAX_COUNT)
    if seed is None:
        seed = draw_seed() if parsed.seed is None else parsed.seed
    seed = _number(seed, "seed", 0, statements.MAX_SEED)
    frame: pd.DataFrame = script_deals(parsed, seed).to_pandas()
    frame.attrs["seed"] = seed
    return frame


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

    rules = read_variant(_text(variant, "variant"))
    own, shared = read_hands(hands, "hands"), read_hands([] if board is None else board, "board")
    found = rank_hands(own, shared if shared.shape[1] else shared.reshape(1, 0), rules)
    kind = pd.CategoricalDtype([ranking.name for ranking in rules.rankings], ordered=True)
    columns: dict[str, Any] = {"strength": found.strength}
    columns["ranking"] = pd.Categorical.from_codes(found.ranking, dtype=kind, validate=False)
    if found.low is not None:
        columns["low"] = found.low
    indexed = (part for part in (hands, board) if isinstance(part, pd.Series | pd.DataFrame))
    index = next((part.index for part in indexed if len(part) == len(found.strength)), None)
    return pd.DataFrame(columns, index, copy=False)


def _text(value: object, name: str) -> Text:
    return Text.of(Source(str(value), name, None))


def _number(value: object, name: str, least: int, most: int) -> int:
    return whole_number(_text(value, name), "it", least, most)


def _player(player: object, name: str) -> Text:
    """Several hands in a list are one player's, though their writer may want a matchup for each."""
    from cardsim.games.poker.notation.players import is_one_card

    if isinstance(player, os.PathLike):
        return _text(f"file:{os.fspath(player)}", name)
    if isinstance(player, str) or not isinstance(player, Iterable):
        return _cards(player, name)
    items = list(player)
    text = _cards(items, name)
    if len(items) > 1 and not all(is_one_card(plain(str(item))) for item in items):
        message = (
            f"the {len(items):,} items of this {type(player).__name__} are joined into one player's {text.quoted}; "
            "call equity once for each matchup, or if one range is meant, write it as text with commas"
        )
        warn(text, "hands joined into a range", message)
    return text


def _cards(cards: object, name: str) -> Text:
    if isinstance(cards, str | Card):
        return _text(cards, name)
    if not isinstance(cards, Iterable):
        raise InputError(f"{name}: expected text or a list of Cards, not {cards!r:.60}")
    return _text(" ".join(f"{card:T}" if isinstance(card, Card) else str(card) for card in cards), name)


def _script(script: object) -> Text:
    """Text is a path if it names a file, or ends as a file's name does."""
    if not isinstance(script, str | os.PathLike):
        raise InputError(f"a script is text or a path, not a {type(script).__name__}")
    if isinstance(script, str) and not (os.path.isfile(script) or _FILE_NAME.fullmatch(script)):  # noqa: PTH113
        return Text.of(Source(script.replace("\r\n", "\n"), "script"))
    return read_file(Path(script))
