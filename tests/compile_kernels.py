"""`python -m tests.compile_kernels` fills the kernel cache, on all cores.

`make test` starts with it. Otherwise the test processes, and the commands that they start, would each load Numba and
often compile the same kernel at the same time.
"""

import gc
import pkgutil

import joblib

import cardsim
from cardsim.jit.cache import kernel_address
from cardsim.jit.precompiling import precompiling
from cardsim.model.kernel import Kernel


def declared_kernels():
    for module in pkgutil.walk_packages(cardsim.__path__, "cardsim."):
        if module.name.endswith(".declarations"):
            for one in vars(pkgutil.resolve_name(module.name)).values():
                if isinstance(one, type) and issubclass(one, Kernel) and "code" in vars(one):
                    yield one


if __name__ == "__main__":
    gc.disable()  # nearly all that Numba makes lives on
    kernels = list(dict.fromkeys(declared_kernels()))
    with precompiling(kernels, joblib.cpu_count() - 1):
        for kernel in kernels:
            kernel_address(kernel)
