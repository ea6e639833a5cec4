import itertools
import subprocess
import sys

import numba
import numpy as np
import pytest
from numba.core import cpu, types

from cardsim.jit import native, pipeline
from cardsim.jit.kernel import OPTIONS
from cardsim.model.kernel import Kernel


class RaiseAtSeven(Kernel):
    code = "planted:raise_at_seven"
    cost = 0


def extremes(a, b):
    return min(a, b), max(a, b, 3), int(a), int(b)


def integers(a, b):
    return int(a), int(b)


def halved(number):
    return number >> 1


@pytest.mark.parametrize(
    ("function", "kinds"),
    [
        (extremes, (np.int16, np.int32)),
        (extremes, (np.uint64, np.int64)),
        (extremes, (np.float64, np.int16)),
        (integers, (np.float64, np.bool_)),  # Numba 0.62 has no `min` or `max` of a number and a truth value
    ],
)
def test_the_stand_ins_have_the_types_and_the_results_of_numbas_builtins(function, kinds):
    signature = tuple(numba.typeof(kind(0)) for kind in kinds)
    usual = numba.njit(signature)(function)
    with pipeline.compiling():
        quick = numba.njit(signature, no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)(function)
    assert quick.nopython_signatures == usual.nopython_signatures
    caller = numba.njit(lambda a, b: quick(a, b))
    for a, b in itertools.product((0, 2.5, 30_000), (0, 1, 9)):
        assert caller(kinds[0](a), kinds[1](b)) == usual(kinds[0](a), kinds[1](b))


def test_a_function_is_compiled_once_for_all_constants():
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **OPTIONS}
    inner = numba.njit(**options)(halved)
    with pipeline.compiling():
        numba.njit((types.int64,), **options)(lambda number: inner(2) + inner(4) + inner(number))
    assert inner.signatures == [(types.int64,)]


def test_a_kernel_that_may_raise_is_refused_and_numba_is_left_as_it_was():
    before = dict(vars(cpu.CPUContext)), dict(vars(types.BaseFunction)), dict(vars(types.Dispatcher))
    with pytest.raises(ValueError, match="does not stand alone"):
        native._compile(RaiseAtSeven)
    assert before == (vars(cpu.CPUContext), vars(types.BaseFunction), vars(types.Dispatcher))


@pytest.mark.parametrize("order", ["theirs(); ours()", "ours(); theirs()"])
def test_the_process_may_have_numba_code_of_its_own(order):
    code = """
import numba, numpy as np
from cardsim.jit import native
from cardsim.query.kernels.declarations import OpenBlock
def theirs(): print(numba.njit(lambda number: np.sqrt(min(number, 9)))(16.0))
def ours(): native._compile(OpenBlock)
"""
    assert subprocess.check_output([sys.executable, "-c", code + order], text=True) == "3.0\n"
