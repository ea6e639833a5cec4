"""Which processor the kernels are compiled for, on made-up hosts."""

import os
import platform

import llvmlite.binding as llvm
import pytest

from cardsim import RunError
from cardsim.jit import native

FEATURES = {"sse4.2": True, "avx": True, "avx2": True, "avx512f": False, "fma": True, "vaes": True}
ALL = "+avx,+avx2,-avx512f,+fma,+sse4.2,+vaes"
ADDITION = """
define void @add(ptr %row) {
  %lanes = load <32 x i16>, ptr %row
  %sum = add <32 x i16> %lanes, %lanes
  store <32 x i16> %sum, ptr %row
  ret void
}
"""


@pytest.fixture
def target(tmp_path, monkeypatch):
    """The model and features that a new process would choose, given the host and some of Numba's variables."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(native, "processor", native.processor.__wrapped__)
    for name in [name for name in os.environ if name.startswith("NUMBA_")]:
        monkeypatch.delenv(name)

    def choose(host="znver3", features=FEATURES, **variables):
        def list_features():
            if features is None:
                raise RuntimeError("failed to get host cpu features.")
            return llvm.FeatureMap(features)

        monkeypatch.setattr(llvm, "get_host_cpu_name", lambda: host)
        monkeypatch.setattr(llvm, "get_host_cpu_features", list_features)
        for name, value in variables.items():
            monkeypatch.setenv(f"NUMBA_{name}", value)
        return native.processor()[1:]

    return choose


@pytest.mark.parametrize(
    ("given", "chosen"),
    [
        ({}, ("znver3", ALL)),
        ({"host": "generic"}, ("generic", ALL)),
        ({"features": None}, ("znver3", "")),
        ({"CPU_NAME": "generic"}, ("generic", "")),
        ({"CPU_NAME": "haswell"}, ("haswell", ALL)),
        ({"CPU_FEATURES": ""}, ("znver3", "")),
        ({"CPU_NAME": "generic", "CPU_FEATURES": "+avx2", "ENABLE_AVX": "0"}, ("generic", "+avx2")),
        ({"ENABLE_AVX": "1"}, ("znver3", ALL)),
        ({"ENABLE_AVX": "no number"}, ("znver3", ALL)),
        ({"host": "generic", "features": {"neon": True}, "ENABLE_AVX": "0"}, ("generic", "+neon")),
    ],
    ids=str,
)
def test_numbas_variables_mean_what_they_do_to_numba(target, given, chosen):
    assert target(**given) == chosen


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="other platform: only x86 has AVX")
@pytest.mark.parametrize(
    ("given", "instruction", "register"),
    [({}, "vpaddw", "ymm"), ({"host": "generic"}, "vpaddw", "ymm"), ({"ENABLE_AVX": "0"}, "paddw", "xmm")],
    ids=str,
)
def test_the_machine_code_uses_avx_unless_it_is_turned_off(target, given, instruction, register):
    target(**given)
    assembly = native._target().emit_assembly(llvm.parse_assembly(ADDITION))
    assert f"\t{instruction}\t%{register}" in assembly


def test_the_settings_file_counts_where_the_environment_is_silent(target, write):
    write("cpu_name: haswell\nenable_avx: no\ncpu_features:\n", ".numba_config.yaml")
    model, features = target()
    assert (model, "+avx" in features, "+sse4.2" in features) == ("haswell", False, True)
    assert target(ENABLE_AVX="1") == ("haswell", ALL)


@pytest.mark.parametrize("content", ["opt: [", "opt=2", "1: 2", b"opt: \xff", "opt: 2026-13-01"])
def test_a_settings_file_that_numba_cannot_read_is_named(target, write, content):
    write(content, ".numba_config.yaml")
    with pytest.raises(RunError, match=r"\.numba_config\.yaml"):
        target()
