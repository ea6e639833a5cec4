"""`cardsim.equities`, which answers a poker question for each row of a DataFrame."""

import numbers
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from cardsim.api.arguments import as_text, read_whole_number
from cardsim.api.poker import cards_text, player_text
from cardsim.errors import InputError, abridged, offer, printable, reporting_out_of_memory
from cardsim.model.scenario import draw_seed
from cardsim.text.entry import MAX_SEED
from cardsim.text.located import Text
from cardsim.text.warnings import collect_warnings

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.runs.equities import Column

MAX_PLAYER_COLUMNS = 100


@reporting_out_of_memory()
@collect_warnings()
def equities(
    frame: "pd.DataFrame",
    players: Sequence[Hashable] = ("hero", "villain"),
    board: Hashable | None = "board",
    dead: Hashable | None = None,
    variant: str = "holdem",
    precision: float | str | None = None,
    seed: int | None = None,
    errors: Literal["raise", "coerce"] = "raise",
) -> "pd.DataFrame":
    """Each player's equity in each row of a DataFrame. Rows of fixed hands take microseconds each.

    The result has the frame's index, the columns `equity_1`, `win_1`, `tie_1` and `stderr_1` for the first player and
    likewise for the others, and `method`. `attrs["seed"]` is the seed. No row's result depends on another row.

    >>> import pandas as pd
    >>> spots = pd.DataFrame({"hero": ["AsAh", "7c7d"], "villain": ["KsKh", "AK"], "board": [None, "Qs 7h 2s"]})
    >>> equities(spots)["equity_1"].round(3).tolist()
    [0.826, 0.954]

    Args:
        frame: Its cells hold whatever `cardsim.equity` takes. An empty cell is an absent player, or no cards.
        players: The names of two or more columns of hands or ranges.
        board: The name of the column of boards, or None if there is none.
        dead: Likewise for dead cards.
        variant: As in a study.
        precision: The standard error for the rows that are too large to enumerate. By default, as in `equity`.
        seed: Makes the sampled rows repeatable.
        errors: With `coerce`, a row that has a mistake gets nulls, and a further column `message` says what it is.

    Raises:
        InputError: An argument is at fault, or a row is. The message has that row's index label.
    """
    import pandas as pd

    from cardsim.games.poker.variants import read_variant
    from cardsim.runs.equities import FIGURES, METHODS, Equities
    from cardsim.study.limits import read_precision

    _check_arguments(frame, players, errors)
    keys = {"variant": as_text(variant, "variant")}
    if precision is not None:
        keys["precision"] = as_text(precision, "precision")
        read_precision(keys["precision"])
    rules = read_variant(keys["variant"])
    seed = draw_seed() if seed is None else read_whole_number(seed, "seed", 0, MAX_SEED)
    if not rules.board and board == "board" and board not in frame:  # stud and draw games need not say that
        board = None

    mistakes: dict[int, str] = {}
    hands = [_column(frame, name, "players", player_text, mistakes) for name in players]
    named = {key: name for key, name in {"board": board, "dead": dead}.items() if name is not None}
    found = Equities(
        hands, {key: _column(frame, name, key, cards_text, mistakes) for key, name in named.items()}, rules
    )
    found.mistakes |= mistakes
    found.find(keys, seed, stop_at_mistake=errors == "raise")
    if found.mistakes and errors == "raise":
        raise _row_error(frame, *min(found.mistakes.items()))

    names = [f"{figure}_{number}" for number in range(1, len(hands) + 1) for figure in FIGURES]
    result = pd.DataFrame(found.figures.reshape(len(names), -1).T, frame.index, names, copy=False)
    result["method"] = _texts(METHODS, found.methods)
    if errors == "coerce":
        places = pd.Index(list(found.mistakes), dtype=int).get_indexer(pd.RangeIndex(len(frame)))
        result["message"] = _texts(found.mistakes.values(), places)
    result.attrs["seed"] = seed
    return result


def _check_arguments(frame: object, players: Sequence[Hashable], errors: object) -> None:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"frame: expected a pandas DataFrame, not a {type(frame).__name__}")
    if not (pd.api.types.is_list_like(players, allow_sets=False) and hasattr(players, "__len__")) or not (
        2 <= len(players) <= MAX_PLAYER_COLUMNS
    ):
        wanted = f"the names of 2 to {MAX_PLAYER_COLUMNS} columns, such as ['hero', 'villain']"
        raise InputError(f"players: expected {wanted}, not {players!r:.60}")
    if errors not in ("raise", "coerce"):
        raise InputError(f"errors: expected 'raise' or 'coerce', not {errors!r:.60}")


def _column(
    frame: "pd.DataFrame", name: Hashable, argument: str, read: Callable[[Any, str], Text], mistakes: dict[int, str]
) -> "Column":
    """A column as Arrow text, with null for each empty cell. A cell of the wrong type is noted in `mistakes`."""
    import pandas as pd
    import pyarrow as pa
    import pyarrow.compute as pc

    from cardsim.runs.equities import Column

    if not pd.api.types.is_hashable(name):
        raise InputError(f"{argument}: expected the name of a column, not a {type(name).__name__}")
    if name not in frame:
        hint = offer(str(name), map(printable, map(str, frame.columns[:50]))) if len(frame.columns) else ""
        advice = "" if argument == "players" else f" (if there is none, pass {argument}=None)"
        raise InputError(f"{argument}: the frame has no column {name!r:.60}{advice}{hint}")
    series, place = frame[name], f"column {name!r:.60}"
    if not isinstance(series, pd.Series):
        raise InputError(f"{argument}: the frame has more than one {place}")

    cells = _all_text(series)
    if cells is None:
        texts: list[str | None] = [None] * len(series)
        for row, (cell, is_missing) in enumerate(zip(series.tolist(), series.isna().tolist(), strict=True)):
            try:
                texts[row] = None if is_missing else _cell_text(cell, place, read)
            except InputError as mistake:
                mistakes.setdefault(row, str(mistake))
        cells = pa.array(texts, pa.large_string())
    return Column(place, pc.if_else(pc.equal(pc.utf8_trim_whitespace(cells), ""), None, cells))


def _all_text(series: "pd.Series[Any]") -> Any:
    """The column as one Arrow array, or None if it holds anything but text and nulls."""
    import pandas as pd
    import pyarrow as pa

    series = series.astype(object) if isinstance(series.dtype, pd.CategoricalDtype) else series
    if pd.api.types.infer_dtype(series, skipna=True) != "string":
        return None
    try:
        cells = pa.array(series, pa.large_string(), from_pandas=True)
    except (UnicodeError, pa.ArrowException):
        return None
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def _cell_text(cell: object, place: str, read: Callable[[Any, str], Text]) -> str:
    """A cell as text. A whole number is taken as written, since pandas reads a column of `22` and `77` as numbers."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    if isinstance(cell, numbers.Integral) and not isinstance(cell, bool) and 0 < int(cell) < 10**7:
        return str(cell)
    text = read(cell, place)
    try:
        text.value.encode()
    except UnicodeError:
        raise text.error(f"{text.quoted} is not valid Unicode") from None
    return text.value


def _row_error(frame: "pd.DataFrame", row: int, message: str) -> InputError:
    (label,) = frame.index[row : row + 1].tolist()
    written = abridged(repr(label) if isinstance(label, str) else str(label))
    return InputError(f"row {written}{', ' if message.startswith('column ') else ': '}{message}")


def _texts(choices: Iterable[str], places: Any) -> Any:
    """A column of text, from each row's position among some choices. It is null where that is -1."""
    import pyarrow as pa

    return pa.array(list(choices), pa.string()).take(pa.array(places, mask=places < 0)).to_pandas().array
