"""Other people's dealer scripts, by name. A script that is missing on this machine makes its test a visible skip."""

from pathlib import Path

import pytest

from tests.oracles import debian
from tests.support import SAMPLES

_FOLDER = SAMPLES / "dealer-scripts"
_LINES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
_KINDS = {name: kind for kind, name in (line.split() for line in _LINES if not line.startswith("#"))}
_PATHS = {f"{path.parent.name}/{path.name}": path for path in debian.scripts(_FOLDER)}

ALL = sorted({*_KINDS, *_PATHS})
"""Those of the list, and any others that are there."""
DIRECT = [name for name, kind in _KINDS.items() if kind != "plain"]
DIRECT_WITHOUT_SOLVER = [name for name, kind in _KINDS.items() if kind == "direct"]


def path_of(name):
    if name not in _PATHS:
        debians = name.startswith(f"{debian.EXAMPLES.name}/")
        where = "Debian's dealer package has it" if debians else "set CARDSIM_SAMPLES to a folder with dealer-scripts"
        pytest.skip(f"no samples: a script is missing; {where}")
    return _PATHS[name]
