"""The rule of `tests/skips.py`, tried on a small project that has this one's settings and `conftest.py`."""

import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support import ROOT

TESTS = """
import pytest
from tests.support import samples

@pytest.fixture
def program(): pytest.skip("there is no such program")

def test_fixture(program): pass
def test_call(): pytest.skip("there is no such program")
def test_import(): pytest.importorskip("no_such_extra")
@pytest.mark.skipif(True, reason="there is no such program")
def test_mark(): pass

def test_samples(): samples("no such folder")
@pytest.mark.skipif(True, reason="slow: it takes a day")
def test_slow(): pass
def test_platform(): pytest.skip("other platform: it needs Windows")
@pytest.mark.xfail
def test_expected_failure(): assert False
def test_sound(): pass
"""
FILES = {
    "tests/test_functions.py": TESTS,
    "tests/test_module.py": "import pytest\npytest.importorskip('no_such_extra')",
    "tests/test_marked.py": "import pytest\npytestmark = pytest.mark.skipif(True, reason='none')\ndef test_all(): pass",
    "src/window.py": "import no_such_toolkit",
}
FOR_WANT = ["test_fixture", "test_call", "test_import", "test_mark", "tests.test_module", "test_all", "src.window"]
EXCUSED = ["test_samples", "test_slow", "test_platform", "test_expected_failure"]


@pytest.mark.parametrize(("ci", "outcome"), [("true", "failed"), ("", "skipped")])
def test_a_skip_for_want_of_something_fails_only_in_ci(tmp_path, write, ci, outcome):
    for folder in ("tests", "src"):
        (tmp_path / folder).mkdir()
    for name in ("pyproject.toml", "tests/conftest.py", "tests/skips.py", "tests/support.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    for name, text in FILES.items():
        write(text, name)
    command = [sys.executable, "-m", "pytest", "--continue-on-collection-errors", "--junit-xml", "report.xml"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"CI": ci}, capture_output=True, timeout=200)

    found = {
        case.get("name"): "skipped" if case.find("skipped") is not None else "failed" if len(case) else "passed"
        for case in ElementTree.parse(tmp_path / "report.xml").iter("testcase")
    }
    assert found == dict.fromkeys(FOR_WANT, outcome) | dict.fromkeys(EXCUSED, "skipped") | {"test_sound": "passed"}
    assert done.returncode == (1 if ci else 0)
