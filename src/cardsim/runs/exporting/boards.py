"""Print a study's kept bridge deals as one numbered set of boards."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsim.errors import InputError, did_you_mean, quote
from cardsim.games.bridge.boards import layouts
from cardsim.games.bridge.boards.par_contracts import BoardPar, board_par
from cardsim.games.bridge.boards.printing import Printer, board_table
from cardsim.games.bridge.boards.records import Record, hand_records
from cardsim.games.bridge.boards.turning import turned_holdings, turned_tricks, turned_vulnerabilities
from cardsim.games.bridge.notation import SEATS, VULNERABILITIES, all_holdings
from cardsim.games.bridge.script.includes import beside
from cardsim.games.bridge.script.statements import Script, read_script
from cardsim.results.folder import Folder
from cardsim.results.parquet import reading
from cardsim.results.structure import label_scales
from cardsim.runs.exporting.answers import read_answers
from cardsim.runs.exporting.solving import solve_boards
from cardsim.runs.progress import Progress
from cardsim.text.located import Source, Text
from cardsim.text.warnings import collect_warnings

MAX_SOLVED_BOARDS = 100_000
"""The most boards that are solved, or put in hand records."""

_BOARDS_AT_ONCE = 1 << 16
_HOLDINGS = 16
"""A board is a row with this many holdings, four for each seat, followed by the dealer and the vulnerability."""


class _Set(NamedTuple):
    """The boards, in the order in which they are printed."""

    boards: Any
    offsets: Any
    """What to add to each one's index to get its number."""
    title_numbers: Any
    tricks: Any
    """For each, a row of 20 trick counts; or an empty row if they are not wanted."""
    rotate: bool

    def table(self, start: int, stop: int, pars: dict[BoardPar, int]) -> tuple[Any, Any]:
        """Some boards as a table for `layouts`, and how far each is turned. `pars` gains a number for each new par."""
        rows = slice(start, stop)
        holdings, (dealers, vulnerabilities) = self.boards[rows, :_HOLDINGS], self.boards[rows, _HOLDINGS:].T
        tricks, first, turns = self.tricks[rows], self.offsets[rows] + start, np.zeros_like(dealers)
        if self.rotate:
            usual_dealers = (first + np.arange(len(first)) - 1) % 4
            dealers, turns = usual_dealers, (usual_dealers - np.maximum(dealers, 0)) % 4
            holdings, vulnerabilities = turned_holdings(holdings, turns), turned_vulnerabilities(vulnerabilities, turns)
            tricks = turned_tricks(tricks, turns) if tricks.size else tricks
        values = self.title_numbers[rows, None]
        if tricks.size:
            values = np.column_stack([values, np.zeros_like(values), tricks])
        table = board_table(holdings, values, first, dealers, vulnerabilities)
        for row in table if tricks.size else ():
            par = board_par(row[layouts.TRICKS :].tolist(), int(row[layouts.VULNERABLE]), int(row[layouts.DEALER]))
            row[layouts.PAR] = pars.setdefault(par, len(pars))
        return table, turns


def export_boards(
    path: Path,
    form: str,
    *,
    scenarios: Sequence[str] = (),
    shuffle: bool = False,
    seats: Sequence[int] = (),
    tricks: bool = False,
    rotate: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
) -> Iterator[bytes]:
    """The text of the boards, in pieces. All solving is done before this returns.

    A shuffle depends only on the study's seed, so that partners' sheets agree.
    """
    folder = Folder(path)
    manifest = folder.require()
    bridge = {keys["name"]: keys for keys in _resolved_scenarios(manifest) if keys["game"].strip().lower() == "bridge"}
    kept = {name: file for name, file in folder.deals_tables(manifest.get("deals", {})).items() if name in bridge}
    sets = _boards_by_scenario(folder, kept, scenarios)
    scripts = _scripts([bridge[name] for name in sets], manifest.get("files", {}))
    boards, sizes = np.concatenate(list(sets.values())), [len(own) for own in sets.values()]
    if len(boards) > MAX_SOLVED_BOARDS and (tricks or form == "html"):
        flag, advice = "--tricks" if tricks else "--format html", "keep fewer, or choose some with --scenario"
        raise InputError(f"{flag} takes at most {MAX_SOLVED_BOARDS:,} boards, not {len(boards):,}: {advice}")
    titles = list(dict.fromkeys(script.title for script in scripts))
    title_numbers = np.repeat([titles.index(script.title) for script in scripts], sizes)
    order = np.arange(len(boards))
    if shuffle:
        # Sorting raw draws, unlike NumPy's own shuffle, gives the same order in every version.
        order = np.argsort(np.random.PCG64(manifest["seed"]).random_raw(len(boards)), kind="stable")
        boards, title_numbers = boards[order], title_numbers[order]
    taken = solve_boards(boards[:, :_HOLDINGS], folder, on_progress) if tricks else boards[:, :0]
    whole = _Set(boards, _number_offsets(scripts, sizes), title_numbers, taken, rotate)
    if form != "html":
        gives_away_themes = form == "sheets" and shuffle and len(titles) > 1
        return _as_text(whole, form, [""] if gives_away_themes else titles, seats or range(4))
    answers = [
        ({"Scenario": name} if len(sets) > 1 else {}) | ({"Title": script.title} if len(titles) > 1 else {}) | own
        for name, script in zip(sets, scripts, strict=True)
        for own in read_answers(kept[name])
    ]
    records = _records(whole, [answers[place] for place in order])
    return hand_records(list(records), titles[0] if len(titles) == 1 else "", seats or range(4))


def _as_text(whole: _Set, form: str, titles: Sequence[str], seats: Sequence[int]) -> Iterator[bytes]:
    for start in range(0, len(whole.boards), _BOARDS_AT_ONCE):
        pars: dict[BoardPar, int] = {}
        table, _ = whole.table(start, start + _BOARDS_AT_ONCE, pars)
        if form == "pbn":
            template = layouts.pbn("Dealt by cardsim", "????.??.??", titles, list(pars))
        else:
            template = layouts.lin() if form == "lin" else layouts.sheet(seats, titles, list(pars))
        yield from map(bytes, Printer(template).pages(table))


def _records(whole: _Set, answers: Sequence[dict[str, str]]) -> Iterator[Record]:
    """The boards as hand records. The study's measures know nothing of turning, so the key says where South sits."""
    numbers: dict[BoardPar, int] = {}
    table, turns = whole.table(0, len(answers), numbers)
    pars, names = list(numbers), [name.title() for name in SEATS]
    for row, turn, own in zip(table.tolist(), turns.tolist(), answers, strict=True):
        yield Record(
            number=row[layouts.BOARD],
            dealer=row[layouts.DEALER],
            vulnerable=row[layouts.VULNERABLE],
            holdings=row[1 : layouts.DEALER],
            answers=own | ({"South moved to": names[(SEATS["south"] + turn) % 4]} if whole.rotate else {}),
            tricks=row[layouts.TRICKS :],
            par=pars[row[layouts.PAR]] if pars else None,
        )


def _resolved_scenarios(manifest: Mapping[str, Any]) -> Iterable[Mapping[str, Any]]:
    """The keys of the scenarios that keep deals, and perhaps of others. A large study must be expanded for that."""
    study, kept = manifest.get("study", {}), manifest.get("deals", {})
    listed = [keys for keys in study.get("scenarios", ()) if keys.get("name") in kept]
    if len(listed) == len(kept) and "defaults" not in study:
        return listed
    from cardsim.study.reading import restore_study

    return (job.resolved for job in restore_study(study, manifest.get("files", {})).single_jobs() if job.name in kept)


def _boards_by_scenario(folder: Folder, kept: Mapping[str, Path], chosen: Sequence[str]) -> dict[str, Any]:
    """An array of boards for each chosen scenario that kept any. If none is chosen, all are."""
    for name in chosen:
        if name not in kept:
            raise InputError(f"no bridge scenario {quote(name)} kept deals in '{folder}'{did_you_mean(name, kept)}")
    sets = {
        name: np.concatenate([np.empty((0, _HOLDINGS + 2), np.int16), *_read(file)])
        for name, file in kept.items()
        if name in chosen or not chosen
    }
    if not (sets := {name: boards for name, boards in sets.items() if len(boards)}):
        raise InputError(f"'{folder}' has no kept bridge deals: give a bridge scenario a 'keep', and run it to its end")
    return sets


def _number_offsets(scripts: Sequence[Script], sizes: Sequence[int]) -> Any:
    """For each board, what to add to its index to get its number.

    The numbers continue from one scenario to the next. A script's `startboard` can move them ahead, but never back.
    """
    wanted = np.array([script.first_board for script in scripts]) - np.cumsum([0, *sizes[:-1]])
    return np.repeat(np.maximum.accumulate(wanted), sizes)


def _scripts(scenarios: Sequence[Mapping[str, Any]], files: Mapping[str, str]) -> list[Script]:
    """Each scenario's script, from the manifest's copy of its keys and files. Without one it gets an empty script."""

    def stored(name: str, at: Text) -> Text:
        if name not in files:
            raise at.error(f"the results folder has no copy of {quote(name)}: run the study again")
        return Text.of(Source(files[name], name))

    @functools.cache
    def read(file: str | None, params: tuple[tuple[str, str], ...]) -> Script:
        if file is None or file not in files:
            return Script()
        texts = {int(number): text for number, text in params}
        return read_script(Text.of(Source(files[file], file)), texts, lambda path, at: stored(beside(file, path), at))

    with collect_warnings(logged=False):  # they were given when the study was run
        return [read(keys.get("file"), tuple((keys.get("params") or {}).items())) for keys in scenarios]


def _read(path: Path) -> Iterator[Any]:
    """Read kept deals as arrays of boards. The dealer and the vulnerability are -1 where no script set them."""
    with reading(path, SEATS) as file:
        groups = label_scales(file.schema_arrow)  # a group that is called `dealer` does not say who deals
        for batch in file.iter_batches(_BOARDS_AT_ONCE):
            suits = [pc.list_flatten(pc.split_pattern(batch[seat], ".")) for seat in SEATS]
            columns = [pc.index_in(ranks, all_holdings()).to_numpy().reshape(-1, 4) for ranks in suits]
            for name, values in (("dealer", list(SEATS)), ("vulnerable", list(VULNERABILITIES))):
                tagged = name in batch.schema.names and name not in groups and pa.types.is_string(batch[name].type)
                column = batch[name] if tagged else pa.nulls(len(batch), pa.string())
                columns.append(pc.index_in(column, pa.array(values)).fill_null(-1).to_numpy())
            yield np.column_stack(columns).astype(np.int16)
