"""`cardsim.run` and `cardsim.load`, which run a study and open its results."""

import logging
import os
import shutil
import signal
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cardsim.api.arguments import as_text
from cardsim.api.results import Results
from cardsim.engine.cores import MAX_WORKERS
from cardsim.errors import OutOfMemoryError, reporting_out_of_memory
from cardsim.runs.garbage import rare_garbage_collection
from cardsim.runs.run import Options, default_folder, run_study
from cardsim.study.reading import read_study
from cardsim.text.entry import whole_number

_log = logging.getLogger(__name__)


@reporting_out_of_memory()
@rare_garbage_collection()
def run(
    study: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    *,
    client: Any = None,
) -> Results:
    """Run a study, or go on with it, and return its tables.

    A scenario that fails while it is dealt raises nothing: its row has `stopped_by` set to `error`. Ctrl-C
    saves the work and writes the tables before it takes effect; a temporary folder is then kept, and named.

    Args:
        study: The path of a YAML file, or a dict of the same form.
        out: The results folder. By default a file's is `results/<its name>`, and a dict's is a temporary
            one that lasts as long as the `Results`.
        workers: How many threads to deal on. By default, one for each core that the process may use.
        client: A Dask `Client`, or a scheduler's address, to deal on in place of threads. A `Client` may
            also be given as `workers`.

    Raises:
        InputError: The study, an argument or the folder is at fault. Nothing has been dealt.
        RunError: The folder cannot be written or is in use, the cluster failed, or memory ran out. In that
            last case a temporary folder is kept too, and named.
    """
    parsed = read_study(study)
    if hasattr(workers, "submit"):
        workers, client = None, workers
    if workers is not None:
        workers = whole_number(as_text(workers, "cardsim.run"), "'workers'", 1, MAX_WORKERS)
    temporary = out is None and isinstance(study, Mapping)
    if out is None:
        out = tempfile.mkdtemp(prefix="cardsim-") if isinstance(study, Mapping) else default_folder(Path(study))
    try:
        summary = run_study(parsed, Path(out), Options(workers=workers, cluster=client))
        if summary.signal:
            if temporary:
                _log.warning(f"the work so far is in '{out}': load it, or give it as 'out' to go on")
                temporary = False
            signal.raise_signal(summary.signal)
        with reporting_out_of_memory(out):
            results = Results(Path(out))
    except BaseException as error:
        if temporary and not isinstance(error, OutOfMemoryError):  # that names the folder
            shutil.rmtree(out, ignore_errors=True)
        raise
    if temporary:
        weakref.finalize(results, shutil.rmtree, out, ignore_errors=True)
    for failure in summary.failures:
        _log.warning(failure)
    return results


@reporting_out_of_memory()
def load(folder: str | os.PathLike[str]) -> Results:
    """Open the tables in a results folder.

    Raises:
        InputError: The folder has no tables, or comes from a newer cardsim.
    """
    return Results(Path(folder))
