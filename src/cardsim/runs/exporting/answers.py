"""What the answer key says of each kept deal: its groups, measures and sweeps."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cardsim.games.bridge.notation import SEATS, VULNERABILITIES
from cardsim.results.parquet import reading
from cardsim.results.structure import label_scales

_SETTINGS = {"dealer": set(SEATS), "vulnerable": set(VULNERABILITIES)}


def read_answers(path: Path) -> Iterator[dict[str, str]]:
    """For each of a scenario's kept deals, its values by their names. Groups come first, and labels replace numbers."""
    with reading(path, SEATS) as file:
        labelled, names = label_scales(file.schema_arrow), file.schema_arrow.names
        measures = {
            name: measure for name in labelled if (measure := name.removesuffix("_label")) in set(names) - {name}
        }
        hidden = {"deal", *SEATS, *labelled, *measures.values()}
        shown = [*labelled, *(name for name in names if name not in hidden)]
        for batch in file.iter_batches():
            for row in batch.select(["deal", *shown]).to_pylist():
                yield {
                    measures.get(name, name): _written(row[name])
                    for name in shown
                    if name in labelled or row[name] not in _SETTINGS.get(name, ())
                }


def _written(value: Any) -> str:
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
