"""The first promise: the list of what the release offered, and the proof that these tests use all of it.

A test says with `covers` which lines of the list it answers for, and fails unless it used each of them. Commands,
studies and scripts are noted as they run, by the functions here. Python names are read from the test's own source.

These tests use only the command and `cardsim.__all__`, so they also pass with the release first on `PYTHONPATH`.
"""

import ast
import inspect
import itertools
import re
import shlex
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from click.testing import CliRunner

import cardsim
from cardsim.cli import cardsim as commands

_LINES = Path(__file__).with_name("release_9e2bc7b.txt").read_text(encoding="utf-8").splitlines()
SURFACE = [line for line in _LINES if line and not line.startswith("#")]

covered = set()
"""The lines that some test answers for."""
used = set()
"""What the running test has used so far, written as in the list."""


def covers(heading, *names):
    """Mark a test as answering for these names under a heading, with all that follows each. `*` is a wildcard."""
    lines = []
    for pattern in (f"{heading} {name}" for name in names):
        found = [line for line in SURFACE if fnmatchcase(line, pattern) or fnmatchcase(line, f"{pattern} *")]
        assert found, f"the release had no {pattern}"
        lines += found
    covered.update(lines)
    return pytest.mark.covers(lines)


def unused(lines, test):
    """Those of the lines that a test has not used. An attribute is known by its own name, without its class's."""
    found = used | set(_python_uses(test))
    return [line for line in lines if re.sub(r"^python \w+\.", "python ", line) not in found]


def _python_uses(test):
    for node in ast.walk(ast.parse(inspect.getsource(test))):
        named = node.func if isinstance(node, ast.Call) else node
        if isinstance(named, ast.Attribute | ast.Name):
            line = f"python {named.attr if isinstance(named, ast.Attribute) else named.id}"
            yield line
            if isinstance(node, ast.Call):
                yield from (f"{line} #{place + 1}" for place in range(len(node.args)))
                yield from (f"{line} {keyword.arg}=" for keyword in node.keywords)


def command(line, status=0):
    """Run `cardsim` in this process, and check its exit code. The result has `stdout` and `stderr`."""
    words = shlex.split(line)
    done = CliRunner().invoke(commands, words, prog_name="cardsim")
    # It is `cardsim.cli.main` that turns these two into exit codes, and a test in a real process holds it to that.
    if isinstance(done.exception, cardsim.InputError | cardsim.RunError):
        assert status == (2 if isinstance(done.exception, cardsim.InputError) else 1), done.exception
    elif done.exception is None or isinstance(done.exception, SystemExit):
        assert done.exit_code == status, done.output
    else:
        raise done.exception
    used.update(_command_uses(words))
    return done


def _command_uses(words):
    name, *words = words if words[0] in commands.commands else ["cardsim", *words]
    parameters = commands.commands.get(name, commands).params
    with_value = {
        flag for one in parameters for flag in one.opts if not (getattr(one, "is_flag", 0) or getattr(one, "count", 0))
    }
    yield f"command {name}"
    places = itertools.count(1)
    while words:
        word = words.pop(0)
        if not word.startswith("-") or word == "-":
            line = f"command {name} #{next(places)}"
            yield from (line, f"{line} {word}")
        else:
            yield f"command {name} {word}"
            if word in with_value and words:
                yield f"command {name} {word} {words.pop(0)}"


def script(text, flags="", status=0):
    """Run a script with `cardsim dealer`."""
    Path("script.dlr").write_text(text, encoding="utf-8")
    used.update(f"script {word}" for word in re.findall(r"\w+", text))
    return command(f"dealer script.dlr {flags}", status)


def study(scenarios, **defaults):
    """The results of some scenarios, which are given by name. None of them may fail."""
    whole = {"seed": 1, "defaults": defaults, "scenarios": [{"name": name, **keys} for name, keys in scenarios.items()]}
    results = cardsim.run(whole, workers=1)
    assert "error" not in results.scenarios["stopped_by"].tolist()
    used.update(f"key study {key}" for key in whole)
    for scenario in (defaults | own for own in whole["scenarios"]):
        for key, value in scenario.items():
            used.add(line := f"key {scenario['game']} {key}")
            used.update(f"{line} {word}" for word in _words(value))
        for expression in scenario.get("average", {}).values():
            used.update(f"function {scenario['game']} {call}" for call in _calls(expression))
    return results


def _words(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    return [word for part in value for word in _words(part)] if isinstance(value, list) else [value]


def _calls(expression):
    """Each name in an expression, with its number of arguments."""
    while inner := re.search(r"(\w*)\(([^()]*)\)", expression):
        yield f"{inner[1]}/{inner[2].count(',') + 1}"
        expression = expression.replace(inner[0], " 0 ")
    yield from (f"{name}/0" for name in re.findall(r"\w+", expression))
