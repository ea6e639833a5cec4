import errno
import json
import os
import random
import shutil
import time

import pytest

import cardsim
from cardsim.results import locks
from cardsim.results.folder import FORMAT_VERSION, Folder
from tests.support import ROOT, contents, mixed_study


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return cardsim.run(mixed_study(), tmp_path_factory.mktemp("finished")).folder


@pytest.fixture
def folder(tmp_path, finished):
    return Folder(shutil.copytree(finished, tmp_path / "copy"))


def snapshot(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


def damage(path, chance):
    content = bytearray(path.read_bytes())
    place = chance.randrange(len(content) - 1)
    if chance.random() < 0.5:
        content[place] ^= 1 << chance.randrange(8)
    else:
        del content[place:]
    path.write_bytes(content)


@pytest.mark.parametrize("seed", range(4))
def test_one_damaged_copy_of_a_checkpoint_loses_nothing(folder, unbroken, dealt, caplog, seed):
    damage(sorted(folder.checkpoints.iterdir())[seed % 2], random.Random(seed))
    assert contents(cardsim.run(mixed_study(), folder.path).folder) == unbroken
    assert ("is damaged" in caplog.text, dealt) == (True, [])


@pytest.mark.parametrize("seed", range(6))
def test_damage_anywhere_is_found_and_redone(folder, unbroken, caplog, seed):
    chance = random.Random(seed)
    for path in sorted(snapshot(folder.path)):
        damage(path, chance)
    assert contents(cardsim.run(mixed_study(), folder.path).folder) == unbroken
    assert all(words in caplog.text for words in ("the checkpoint", "the kept deals", "study.json' is damaged"))


def test_a_changed_count_is_never_merged_and_costs_only_its_own_scenario(folder, unbroken, dealt):
    for path in folder.checkpoints.iterdir():
        path.write_text(path.read_text().replace('"matches":5000,', '"matches":4000,'))
    assert contents(cardsim.run(mixed_study(), folder.path).folder) == unbroken
    assert len({key for key, _ in dealt}) == 1


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
@pytest.mark.parametrize("room", [0, 2, 4, 12])
def test_a_disk_that_takes_no_more_loses_no_saved_work(folder, unbroken, dealt, monkeypatch, code, room):
    fsync, writes = os.fsync, iter(range(2 * room))

    def failing(descriptor):
        if next(writes, None) is None:
            raise OSError(code, os.strerror(code))
        fsync(descriptor)

    with monkeypatch.context() as patch, pytest.raises(cardsim.RunError, match=f"cannot write .*{os.strerror(code)}"):
        patch.setattr(os, "fsync", failing)
        cardsim.run(mixed_study(4_000_000), folder.path)
    assert not list(folder.path.rglob("*.partial"))
    dealt.clear()
    cardsim.run(mixed_study(4_000_000), folder.path)
    assert sum(deals for _, deals in dealt) <= 4 * 1_000_000
    assert contents(cardsim.run(mixed_study(), folder.path).folder) == unbroken


def test_a_folder_that_holds_something_else_is_refused(tmp_path, write):
    write('{"name": "an app"}', "manifest.json")
    before = snapshot(tmp_path)
    for out, words in [(tmp_path, "it holds 'manifest.json'"), (tmp_path / "manifest.json", "is a file")]:
        with pytest.raises(cardsim.InputError, match=words):
            cardsim.run(mixed_study(), out)
    with pytest.raises(cardsim.InputError, match="not a cardsim results folder"):
        cardsim.load(tmp_path)
    assert snapshot(tmp_path) == before


def test_a_folder_from_a_newer_cardsim_is_left_alone(folder):
    folder.manifest.write_text(json.dumps(folder.read_manifest() | {"format_version": FORMAT_VERSION + 1}))
    before = snapshot(folder.path)
    for attempt in (lambda: cardsim.run(mixed_study(), folder.path), lambda: cardsim.load(folder.path)):
        with pytest.raises(cardsim.InputError, match="upgrade cardsim"):
            attempt()
    assert snapshot(folder.path) == before


def test_a_run_on_another_host_holds_the_folder_until_it_falls_silent(folder, unbroken):
    rival = locks.LockHolder("run", "abc", "elsewhere", 1, 0.0)
    rival.lock_file(folder).write_text(json.dumps(rival._asdict()))
    with pytest.raises(cardsim.RunError, match="process 1 on elsewhere"):
        cardsim.run(mixed_study(), folder.path)
    os.utime(rival.lock_file(folder), (0, time.time() - locks.SILENT_SECONDS - 1))
    assert contents(cardsim.run(mixed_study(), folder.path).folder) == unbroken
    assert not list(folder.running.iterdir())


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_folder_of_each_format_opens_whole_and_resumes_without_dealing(tmp_path, dealt, version):
    stored = ROOT / "tests" / "folders" / f"format_{version}"
    out = shutil.copytree(stored / "results", tmp_path / "results")
    before = cardsim.load(out)
    kept = before.deals("strong[least=18]")
    assert (before.scenarios["deals"].tolist(), len(kept)) == ([600_000, 600_000, 600_000, 85_000], 3)

    after = cardsim.run(stored / "study.yaml", out)
    assert not dealt
    for name in ("scenarios", "equity", "averages", "frequencies", "comparisons"):
        assert getattr(after, name)[getattr(before, name).columns].equals(getattr(before, name))
    assert after.deals("strong[least=18]").equals(kept)
