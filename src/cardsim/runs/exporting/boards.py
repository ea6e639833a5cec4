"""Print a study's kept bridge deals as one numbered set of boards."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsim.errors import InputError, did_you_mean, quote
from cardsim.games.bridge.boards import layouts
from cardsim.games.bridge.boards.printing import Printer, board_table
from cardsim.games.bridge.notation import SEATS, VULNERABILITIES, all_holdings
from cardsim.games.bridge.script.includes import beside
from cardsim.games.bridge.script.statements import Script, read_script
from cardsim.results.folder import Folder
from cardsim.results.parquet import reading
from cardsim.results.structure import label_scales
from cardsim.text.located import Source, Text
from cardsim.text.warnings import collect_warnings

_BOARDS_AT_ONCE = 1 << 16
_HOLDINGS = 16
"""A board is a row with this many holdings, four for each seat, followed by the dealer and the vulnerability."""


def export_boards(
    path: Path, form: str, *, scenarios: Sequence[str] = (), shuffle: bool = False, seats: Sequence[int] = ()
) -> Iterator[bytes]:
    """Yield the text of the boards. A shuffle depends only on the study's seed, so that partners' sheets agree."""
    folder = Folder(path)
    manifest = folder.require()
    bridge = {keys["name"]: keys for keys in _resolved_scenarios(manifest) if keys["game"].strip().lower() == "bridge"}
    kept = {name: file for name, file in folder.deals_tables(manifest.get("deals", {})).items() if name in bridge}
    sets = _boards_by_scenario(folder, kept, scenarios)
    scripts = _scripts([bridge[name] for name in sets], manifest.get("files", {}))
    boards, sizes = np.concatenate(list(sets.values())), [len(own) for own in sets.values()]
    titles = list(dict.fromkeys(script.title for script in scripts))
    title_numbers = np.repeat([titles.index(script.title) for script in scripts], sizes)[:, None]
    offsets = _number_offsets(scripts, sizes)
    if shuffle:
        # Sorting raw draws, unlike NumPy's own shuffle, gives the same order in every version.
        order = np.argsort(np.random.PCG64(manifest["seed"]).random_raw(len(boards)), kind="stable")
        boards, title_numbers = boards[order], title_numbers[order]
    gives_away_themes = shuffle and len(titles) > 1  # a shuffled board's title would tell players its theme
    templates = {
        "pbn": layouts.pbn("Dealt by cardsim", "????.??.??", titles),
        "lin": layouts.lin(),
        "sheets": layouts.sheet(seats or range(4), [""] if gives_away_themes else titles),
    }
    printer = Printer(templates[form])
    for start in range(0, len(boards), _BOARDS_AT_ONCE):
        rows = slice(start, start + _BOARDS_AT_ONCE)
        holdings, (dealers, vulnerabilities) = boards[rows, :_HOLDINGS], boards[rows, _HOLDINGS:].T
        table = board_table(holdings, title_numbers[rows], offsets[rows] + start, dealers, vulnerabilities)
        yield from map(bytes, printer.pages(table))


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
