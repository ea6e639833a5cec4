"""Have other cores fill the kernel cache during a first run. Numba compiles on one core in each process."""

import contextlib
import gc
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from subprocess import DEVNULL, Popen

from cardsim.jit.cache import kernel_address, needs_compiling
from cardsim.model.kernel import Kernel

_KERNELS_EACH = 4
"""With fewer to compile, a process would spend most of its time on starting."""
_MOST_PROCESSES = 7


@contextlib.contextmanager
def precompiling(kernels: Sequence[type[Kernel]], spare_cores: int) -> Iterator[None]:
    """Other processes work from the end of a list, while the caller loads it from the start.

    Nothing depends on them: the caller compiles whatever it does not find in the cache.
    """
    missing = [f"{one.__module__}:{one.__name__}" for one in reversed(kernels) if needs_compiling(one)]
    count = 0 if hasattr(sys, "frozen") else min(spare_cores, len(missing) // _KERNELS_EACH - 1, _MOST_PROCESSES)
    with contextlib.ExitStack() as stack:
        for turn in range(count):
            with contextlib.suppress(OSError):
                command = [sys.executable or "", "-P", "-m", __name__, *missing[turn::count]]
                process = stack.enter_context(Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL))
                stack.callback(process.kill)
        yield


if __name__ == "__main__":
    gc.disable()  # nearly all that Numba makes lives on, and this process is soon over
    for declaration in sys.argv[1:]:
        kernel_address(pkgutil.resolve_name(declaration))
