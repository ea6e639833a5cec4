"""Read the examples on a page of the manual, and run them as a reader would.

- A block whose first line is a comment with a file's name is that file. A `diff` block edits the file that it names.
- `python` blocks share one namespace. A comment that starts with a literal gives the value of the expression before it.
- In a `console` block each `$` command prints what follows it. `...` is anything, and a line with a time varies.
"""

import ast
import doctest
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.support import COMMAND

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_FILE_NAME = re.compile(r"(?:#|---) ([\w/]+\.\w+)\n")
_TIME = re.compile(r"\b\d+(h\d\dm|m\d\ds)\b|\b(about|in|under) [\d.]+ ?s\b|^Time needed")
_PASSING_NOTE = re.compile(r"^(compiling kernels|\d{4}-\d\d-\d\d \d\d:).*\n", re.MULTILINE)


class Block(NamedTuple):
    language: str
    text: str
    line: int
    """Of the page, where the block opens."""


def read_blocks(page):
    text = page.read_text(encoding="utf-8")
    return [Block(found[1], found[2], text.count("\n", 0, found.start()) + 1) for found in _BLOCK.finditer(text)]


def follow(page, env=None):
    """Do all that a page shows, in order, in the current folder."""
    namespace = {"__name__": "__main__"}
    for block in read_blocks(page):
        if named := _FILE_NAME.match(block.text):
            _write(Path(named[1]), block.text[named.end() :], edit=block.language == "diff")
        elif block.language in ("python", "pycon"):
            (_run_session if block.text.startswith(">>>") else run_python)(block, namespace, str(page))
        elif block.language == "console":
            run_console(block.text, env)


def run_python(block, namespace, file):
    lines = ["", *[""] * block.line, *block.text.splitlines()]
    for statement in ast.increment_lineno(ast.parse(block.text), block.line).body:
        if not isinstance(statement, ast.Expr):
            exec(compile(ast.Module([statement], []), file, "exec"), namespace)
            continue
        value = eval(compile(ast.Expression(statement.value), file, "eval"), namespace)
        comment = lines[statement.end_lineno].encode()[statement.end_col_offset :].decode()
        shown = re.split("[;:] ", comment.strip().removeprefix("# "))[0]
        try:
            wanted = ast.literal_eval(shown)
        except (SyntaxError, ValueError):
            continue
        if isinstance(wanted, float):
            value = round(value, len(shown.partition(".")[2]))
        assert value == wanted, f"{file}:{statement.end_lineno}: it gives {value!r}"


def run_console(text, env=None):
    """What is shown may be the command's results alone, or its notes too."""
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        script = f'cardsim() {{ {shlex.join(COMMAND)} "$@"; }}\n{command}'
        options = {"env": os.environ | (env or {}), "stdin": subprocess.DEVNULL, "timeout": 200}
        done = subprocess.run(["sh", "-c", script], capture_output=True, encoding="utf-8", **options)
        notes = _PASSING_NOTE.sub("", done.stderr)
        outputs = [notes + done.stdout, done.stdout + notes, *[done.stdout] * (done.returncode == 0)]
        transcript = f"$ {command}\n{notes}{done.stdout}"
        assert "Traceback" not in notes, transcript
        assert done.returncode == 0 or shown.strip(".\n"), transcript
        assert any(shows(shown, output) for output in outputs), transcript


def shows(shown, output):
    pattern = ""
    for line in shown.rstrip("\n").splitlines():
        if line.strip() == "...":
            pattern += r"(.*\n)*"
        elif _TIME.search(line):
            pattern += re.escape(re.match(r"\s*[A-Za-z]*", line)[0]) + r".*\n"
        else:
            pattern += ".*".join(map(re.escape, line.rstrip().split("..."))) + r" *\n"
    return bool(re.fullmatch(pattern, output.rstrip("\n") + "\n" if output else ""))


def _run_session(block, namespace, file):
    session = doctest.DocTestParser().get_doctest(block.text, namespace, file, file, block.line)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(session, clear_globs=False).failed
    namespace.update(session.globs)


def _write(path, text, *, edit):
    if edit:
        hunks, text = re.split(r"^@@.*\n", text, flags=re.MULTILINE), path.read_text(encoding="utf-8")
        for hunk in hunks:
            lines = hunk.splitlines()
            old, new = ("".join(f"{line[1:]}\n" for line in lines if not line.startswith(sign)) for sign in "+-")
            assert text.count(old) == 1, f"{path} does not have this once:\n{old}"
            text = text.replace(old, new)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
