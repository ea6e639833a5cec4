"""A run that kills itself at a chosen step of its writing. Each is forked from one that is warm."""

import os
import signal
import threading

import cardsim
from cardsim.engine.threads import Threads
from cardsim.runs import dealing, merge, run
from cardsim.study.reading import read_study
from tests.support import mixed_study

STUDY = read_study(mixed_study())


def warm_up():
    """Load all that a run needs: modules, kernels, tables and templates. No thread may be left, to be forked."""
    cardsim.run(mixed_study(trials=300_000))
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()


def run_and_die(out, shard, step, pattern, count, study=None):
    """Die at the count'th such step on a file that fits the pattern: `write` leaves it half written."""
    dealing.SAVE_SECONDS, Threads.chunk_seconds = (0.005, 0.02, 0.02), 0.01
    replace, unlink, left = os.replace, os.unlink, [count]

    def is_due(name, path):
        left[0] -= name == step and out.joinpath(path).match(pattern)
        return left[0] == 0

    def dying_replace(source, target):
        if is_due("write", target):
            os.truncate(source, source.stat().st_size // 2)
            os.kill(os.getpid(), signal.SIGKILL)
        replace(source, target)
        if is_due("rename", target):
            os.kill(os.getpid(), signal.SIGKILL)

    def dying_unlink(path, **options):
        unlink(path, **options)
        if is_due("remove", path):
            os.kill(os.getpid(), signal.SIGKILL)

    os.replace, os.unlink = dying_replace, dying_unlink
    if shard == "merge":
        merge.merge(out)
    else:
        run.run_study(read_study(study) if study else STUDY, out, run.Options(workers=2, shard=shard))
