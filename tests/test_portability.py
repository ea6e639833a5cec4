"""The main job needs nothing of Linux. Windows and macOS are imitated here, not run."""

import errno
import itertools
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import cardsim
from cardsim.results.folder import Folder
from cardsim.results.locks import hold_lock, lock_holders
from cardsim.results.writing import remove, write_if_first, write_text
from tests.support import contents

STUDY = """\
seed: 3
scenarios:
  - {name: 'nul: ♠ or ♥?', game: bridge, trials: 1e4, average: {Größe: hcp(north)}, keep: 3}
  - {name: flop, game: poker, players: [AsAh, KsKh], board: Kc7d2h}
"""

WITHOUT_LINUX = """
import os, signal, sys, warnings
import joblib, platformdirs, psutil  # each has chosen its own way for this system by now

for name in "fchmod fork getgid geteuid getuid killpg sched_getaffinity sched_setaffinity O_DIRECTORY".split():
    vars(os).pop(name, None)
for name in "SIGALRM SIGHUP SIGKILL SIGPIPE SIGUSR1 alarm setitimer".split():
    vars(signal).pop(name, None)
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios"]))

def open_no_folder(path, *arguments, open_file=os.open, **options):
    if os.path.isdir(path):
        raise PermissionError(13, "Permission denied", path)
    return open_file(path, *arguments, **options)

os.open = open_no_folder
warnings.filterwarnings("error", category=EncodingWarning, module="cardsim")

from cardsim.cli import main
main()
"""


def test_a_run_needs_no_posix_call_and_no_utf_8_locale(tmp_path, write):
    study = write(STUDY.replace("\n", "\r\n").encode("utf-8-sig"))
    command = [sys.executable, "-X", "warn_default_encoding", "-c", WITHOUT_LINUX, "run", study, "--out", "there"]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, capture_output=True, encoding="cp1252", cwd=tmp_path, env=env, timeout=200)
    assert done.returncode == 0, done.stderr
    assert "Größe" in done.stdout
    assert contents(tmp_path / "there") == contents(cardsim.run(study, tmp_path / "here").folder)
    assert [path.name for path in (tmp_path / "there" / "deals").iterdir()] == ["nul%3A ♠ or ♥%3F"]


@pytest.fixture
def hold_open(monkeypatch):
    """Make a method of paths fail so many times, as it does on Windows while another process reads the file."""
    monkeypatch.setattr(time, "sleep", lambda _: None)

    def hold(method, times):
        tries, real = itertools.count(), getattr(Path, method)

        def refusing(*arguments, **options):
            if next(tries) < times:
                error = PermissionError(errno.EACCES, "Access is denied")
                error.winerror = 5 if method == "replace" else 32
                raise error
            return real(*arguments, **options)

        monkeypatch.setattr(Path, method, refusing)

    return hold


def test_a_file_is_replaced_and_removed_once_its_reader_lets_go(write, hold_open):
    path = write("old", "report.txt")
    hold_open("replace", 3)
    write_text(path, "new")
    assert path.read_bytes() == b"new"
    hold_open("unlink", 3)
    remove(path)
    assert list(path.parent.iterdir()) == []


def test_a_file_that_stays_open_is_named_and_left_whole(write, hold_open):
    path = write("old", "report.txt")
    hold_open("replace", 1000)
    with pytest.raises(cardsim.RunError, match=r"report\.txt.*another program may have it open"):
        write_text(path, "new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_the_first_to_publish_wins_where_no_folder_is_renamed_onto_another(tmp_path, monkeypatch):
    def rename(source, target):
        if target.exists():
            raise FileExistsError(errno.EEXIST, "Cannot create a file when that file already exists")
        source.replace(target)

    monkeypatch.setattr(Path, "rename", rename)
    path = tmp_path / "shards" / "study.json"
    path.parent.mkdir()
    write_if_first(path, "first")
    write_if_first(path, "second")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"first", [path.parent])


def test_a_run_stays_present_where_the_time_of_the_boot_follows_the_clock(tmp_path, monkeypatch):
    folder = Folder(tmp_path)
    monkeypatch.setattr(psutil, "LINUX", False)
    monkeypatch.setattr(psutil, "boot_time", itertools.count(step=3600).__next__)
    with hold_lock(folder, "run") as me:
        assert lock_holders(folder) == [me]
