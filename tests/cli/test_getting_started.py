import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete
from click.testing import CliRunner

import cardsim
from cardsim.cli import cardsim as group
from cardsim.games import GAMES
from cardsim.study.schema import study_schema
from tests.support import COMMAND, cli

SCHEMA = "cardsim.schema.json"


@pytest.mark.parametrize("game", GAMES)
def test_a_starter_runs_by_the_command_that_init_suggests(tmp_path, game):
    suggested = re.search("cardsim (run .*)", cli("init", game, "my studies/", cwd=tmp_path).stderr)[1]
    study = tmp_path / "my studies" / f"{game}.yaml"
    pointer = re.match(r"# yaml-language-server: \$schema=(.*)\n", study.read_text())[1]
    assert json.loads((study.parent / pointer).read_text()) == study_schema()
    done = cli(*shlex.split(suggested), cwd=tmp_path)
    assert done.returncode == 0
    assert f"open {Path('results', game, 'report.html')}" in done.stderr
    results = cardsim.load(tmp_path / "results" / game)
    assert set(results.scenarios["game"]) == {game}
    assert results.scenarios["probability"].gt(0).all()
    assert len(results.frequencies)


def test_init_replaces_nothing_unless_forced(tmp_path, write):
    study, schema = write("mine", "poker.yaml"), write("{}", SCHEMA)
    refused = cli("init", "poker", cwd=tmp_path)
    assert (refused.returncode, "--force" in refused.stderr) == (2, True)
    assert "is left as it is" in cli("init", "bridge", cwd=tmp_path).stderr
    assert (study.read_text(), schema.read_text()) == ("mine", "{}")
    assert cli("init", "poker", "--force", cwd=tmp_path).returncode == 0
    assert study.read_text().endswith(GAMES["poker"].starter.read_text())
    assert schema.read_text() == cli("schema").stdout
    assert "is left as it is" not in cli("init", "knock", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["Bridge", "-"], 0, "game: bridge"),
        (["pokr"], 2, "did you mean 'poker'?"),
        (["poker", "file/study.yaml"], 2, "cannot write"),
        (["poker", SCHEMA], 2, "the schema's name"),
    ],
)
def test_init_writes_no_file_for_stdout_or_a_mistake(tmp_path, write, arguments, code, words):
    write("", "file")
    done = cli("init", *arguments, cwd=tmp_path)
    assert done.returncode == code
    assert words in (done.stderr if code else done.stdout)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("name", ["", *group.commands])
def test_each_help_has_examples_that_parse(name):
    shown = CliRunner().invoke(group, [*name.split(), "--help"]).stdout
    for line in re.search(r"Example:\n((?: {4}.*\n)+)", shown)[1].splitlines():
        command, *arguments = shlex.split(re.search(r'cardsim (.*?)(?:$| [>|] |\)")', line)[1])
        assert command == (name or command)
        with group.commands[command].make_context(command, arguments) as context:
            assert not context.args


def test_help_and_version_load_no_game():
    assert cli("--version").stdout == f"cardsim, version {cardsim.__version__}\n"
    modules = subprocess.check_output([sys.executable, "-c", "import sys, cardsim.cli; print(*sys.modules)"], text=True)
    assert not {"cardsim.games", "yaml", "numpy", "pyarrow", "rich"} & set(modules.split())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ex", ["export"]),
        ("init ", list(GAMES)),
        ("run study.yaml --workers 0 --f", ["--fresh"]),
        ("equity --variant stud", ["stud", "stud_hi_lo", "stud8"]),
        ("equity --method ", ["auto", "sample", "exact"]),
        ("equity --board ", []),
        ("solve --preset k", ["krypto"]),
        ("solve --allow power,r", ["power,root"]),
        ("export out --table e", ["equity"]),
        ("run stu", ["file"]),
        ("dealer sta", ["file"]),
    ],
)
def test_completion_offers_commands_flags_choices_and_paths(typed, offered):
    *before, incomplete = typed.split(" ")
    items = ShellComplete(group, {}, "cardsim", "_CARDSIM_COMPLETE").get_completions(before, incomplete)
    assert [item.value if item.type == "plain" else item.type for item in items] == offered


@pytest.mark.parametrize(
    ("shell", "script"),
    [
        (
            "bash",
            'eval "$(cardsim completion bash)"; COMP_WORDS=(cardsim equity --variant ra) COMP_CWORD=3; '
            '_cardsim_completion cardsim; echo "${COMPREPLY[@]}"',
        ),
        (
            "zsh",
            'compdef() { :; }; compadd() { print -l -- ${(P)@[-1]}; }; eval "$(cardsim completion zsh)"; '
            "words=(cardsim equity --variant ra) CURRENT=4; _cardsim_completion",
        ),
        ("fish", "cardsim completion fish | source; complete --do-complete 'cardsim equity --variant ra'"),
    ],
    ids=["bash", "zsh", "fish"],
)
def test_the_script_works_in_its_shell(tmp_path, write, shell, script):
    if os.name == "nt" or not shutil.which(shell):
        pytest.skip(f"there is no {shell}")
    write(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n', "cardsim").chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "HOME": str(tmp_path)}
    done = subprocess.run([shell, "-c", script], capture_output=True, text=True, env=env, timeout=60)
    assert done.stdout.split() == ["razz"]
