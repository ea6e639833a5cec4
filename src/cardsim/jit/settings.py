"""Numba's settings, read as Numba reads them. Importing it to ask would cost a cached run most of a second."""

import os
from pathlib import Path
from typing import Any

from cardsim.errors import RunError

_FILE = Path(".numba_config.yaml")


def numba_settings() -> dict[str, Any]:
    """Each `NUMBA_` variable that is set, in the environment or else in the current folder's `.numba_config.yaml`."""
    return _file_settings() | {name: value for name, value in os.environ.items() if name.startswith("NUMBA_")}


def _file_settings() -> dict[str, Any]:
    if not os.path.isfile(_FILE):  # noqa: PTH113, since Path.is_file raises in a folder that cannot be searched
        return {}
    import yaml

    try:
        written = yaml.safe_load(_FILE.read_bytes())
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise RunError(f"Numba cannot read its settings in '{_FILE}': {' '.join(str(error).split())}") from None
    if written is None:
        return {}
    if not isinstance(written, dict) or not all(isinstance(name, str) for name in written):
        raise RunError(f"Numba cannot read its settings in '{_FILE}': each line is a name and a value, as in 'opt: 2'")
    return {f"NUMBA_{name.upper()}": value for name, value in written.items() if value is not None}
