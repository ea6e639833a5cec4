"""Each line of the release's surface has a test that answers for it, and that check can fail."""

import importlib
from pathlib import Path

import cardsim
from tests.promises import surface


def test_each_line_of_the_list_has_a_test():
    for path in Path(__file__).parent.glob("test_*.py"):
        importlib.import_module(f"tests.promises.{path.stem}")
    assert [line for line in surface.SURFACE if line not in surface.covered] == []


def test_the_public_names_are_still_public():
    names = {line.split()[1] for line in surface.SURFACE if line.startswith("python ")}
    names = {name for name in names if "." not in name} - {"__version__"}
    assert len(names) == 19
    assert names <= set(cardsim.__all__)


def test_what_a_test_leaves_out_is_noticed():
    assert cardsim.solve([1, 2], target=3) == ["1 + 2"]
    surface.command("solve 1 2 --target 3")
    surface.study({"it": {"average": {"it": "imps(hcp(north, spades))"}}}, game="bridge", method="sample", trials=1)
    taken = ["python solve #1", "python solve target=", "command solve #1", "command solve --target"]
    taken += ["key bridge method sample", "function bridge hcp/2", "function bridge imps/1"]
    left = ["python solve #2", "python solve cards=", "python Card.number", "command solve --targets"]
    left += ["key bridge method exact", "key poker trials", "function bridge hcp/1", "script produce"]
    assert surface.unused(taken + left, test_what_a_test_leaves_out_is_noticed) == left
