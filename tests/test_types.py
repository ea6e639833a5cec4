"""A user's type checker sees a real type for every public name."""

import re
import shutil
import subprocess
import sys

import pytest

import cardsim
from tests.support import ROOT

USES = {
    "cardsim.run('study.yaml').equity": "DataFrame",
    "cardsim.load('folder').deals('name')": "DataFrame",
    "cardsim.load('folder').deals('name', cards='numbers')": "DataFrame",
    "cardsim.load('folder').comparisons": "DataFrame",
    "cardsim.load('folder').quantiles('points', [0.05, 0.5], scenario='name')": "DataFrame",
    "cardsim.load('folder').correlation('both')": "DataFrame",
    "cardsim.load('folder').folder": "Path",
    "cardsim.load('folder').plot_equity(player=1)": "Axes",
    "cardsim.equity('AsAh', [cardsim.Card.from_number(3), 'Kd'], trials=1e6)": "DataFrame",
    "cardsim.deals(Path('script'), 10, seed=1)": "DataFrame",
    "cardsim.equities(cardsim.evaluate([]), players=['a', 'b'], board=None)": "DataFrame",
    "cardsim.evaluate(np.zeros((1, 7), int))": "DataFrame",
    "cardsim.evaluate([[cardsim.Card.from_number(3)]], board='AsKsQsJs')": "DataFrame",
    "cardsim.solve([1, 3, 4, 6], 24)[0]": "str",
}


def test_mypy_knows_the_public_names_and_no_others(tmp_path, write):
    pytest.importorskip("mypy")
    pytest.importorskip("pandas-stubs")
    uses = [*USES, *(f"cardsim.{name}" for name in cardsim.__all__)]
    lines = ["from pathlib import Path", "import numpy as np", "import cardsim", "cardsim.equty"]
    script = write("\n".join([*lines, *(f"reveal_type({use})" for use in uses)]), "script.py")
    if (cache := ROOT / ".mypy_cache").is_dir():  # `make lint` has read the libraries' stubs, most of the work
        shutil.copytree(cache, tmp_path / cache.name)
    command = [sys.executable, "-m", "mypy", "--strict", script.name]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300).stdout
    (error,) = re.findall(r"error: (.*)", printed)
    assert 'no attribute "equty"' in error
    kinds = dict(zip(uses, re.findall(r'Revealed type is "(.*)"', printed), strict=True))
    assert {use: kinds[use].rpartition(".")[2] for use in USES} == USES
    assert [use for use, kind in kinds.items() if not kind.startswith(("def ", "Overload("))] == list(USES)
    assert [use for use, kind in kinds.items() if kind.endswith("-> Any")] == []
