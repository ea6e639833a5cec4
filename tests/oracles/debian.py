"""Debian's `dealer` program, as a peer and as an oracle."""

import os
import re
import shutil
import subprocess
from pathlib import Path

PROGRAM = shutil.which("dealer", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
EXAMPLES = Path("/usr/share/doc/dealer/examples")
_COMMENT = re.compile(rb'"[^"]*"|(/\*.*?\*/|//[^\n]*|^#[^\n]*)', re.DOTALL | re.MULTILINE)


def without_comments(script):
    """Remove comments, since Debian's program prints some of their letters and stops at a byte above 127."""
    return _COMMENT.sub(lambda found: b"\n" * found[1].count(b"\n") + b" " if found[1] else found[0], script) + b"\n"


def can_run(script):
    """Whether Debian's program accepts a script. Its `tricks` is unsafe to run, and its `evalcontract` aborts."""
    if re.search(rb"\btricks?\s*\(|\bevalcontract\b", without_comments(script)):
        return False
    return subprocess.run([PROGRAM, "-g", "-1"], input=without_comments(script), capture_output=True).returncode == 0


def run(script, *flags):
    """What Debian's program prints for a script that it `can_run`."""
    command = [PROGRAM, *map(str, flags)]
    return subprocess.run(command, input=without_comments(script), capture_output=True, check=True).stdout.decode()


def scripts(samples):
    """The sample scripts in a folder, if that exists, and the examples in Debian's package."""
    return [*sorted(samples.glob("*/*")), *sorted(EXAMPLES.glob("Descr.*")), *EXAMPLES.glob("Test.*")]
