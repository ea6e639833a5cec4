"""From a kernel to machine code, and from machine code to an address.

A kernel calls nothing in Python or Numba, so its code stands alone. Loading it takes LLVM only, which spares
a cached run the best part of a second that Numba needs to get ready.
"""

import functools
import logging
import pkgutil
import re
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from cardsim.errors import RunError
from cardsim.jit.settings import numba_settings
from cardsim.model.kernel import Kernel, function_name

_log = logging.getLogger(__name__)


class Processor(NamedTuple):
    """What machine code is made for."""

    triple: str
    model: str
    features: str


@functools.cache
def processor() -> Processor:
    """This machine's, unless `NUMBA_CPU_NAME`, `NUMBA_CPU_FEATURES` or `NUMBA_ENABLE_AVX` says otherwise."""
    settings = numba_settings()
    model, features = settings.get("NUMBA_CPU_NAME"), settings.get("NUMBA_CPU_FEATURES")
    if features is None:
        # To ask for "generic" is to ask for portable code. A host that LLVM only calls so keeps its features.
        portable = str(model).lower() == "generic"
        features = "" if portable else _host_features(avx=_is_on(settings.get("NUMBA_ENABLE_AVX", 1)))
    return Processor(llvm.get_process_triple(), str(model or llvm.get_host_cpu_name()), str(features))


def _is_on(setting: Any) -> bool:
    try:
        return int(setting) != 0
    except (TypeError, ValueError, OverflowError):  # Numba too keeps its default then
        return True


def _host_features(*, avx: bool) -> str:
    try:
        features = llvm.get_host_cpu_features()
    except RuntimeError:  # LLVM cannot list them on every system; the model then implies them
        return ""
    if avx or "avx" not in features:
        return str(features.flatten())
    # LLVM applies the list in order, and "+fma" or "+vaes" would turn AVX on again. So "-avx" comes last, where it
    # turns off everything that needs it.
    others = llvm.FeatureMap({name: on for name, on in features.items() if not name.startswith("avx")})
    return f"{others.flatten()},-avx"


def compile_kernel(kernel: type[Kernel]) -> bytes:
    """An object file for a kernel. If the quick way through Numba's private hooks fails, its usual way is taken."""
    import numba

    from cardsim.jit import pipeline

    if numba.config.DISABLE_JIT:
        raise RunError("cardsim's kernels run only when compiled: unset NUMBA_DISABLE_JIT")
    try:
        return _compile(kernel)
    except Exception as error:  # a later Numba may have changed those hooks in any way
        if not pipeline.give_up_hooks():
            raise
        _log.debug(f"compiling without Numba's private hooks, which failed with {error!r}")
    return _compile(kernel)


def _compile(kernel: type[Kernel]) -> bytes:
    import numba

    from cardsim.jit.kernel import OPTIONS, signature_of
    from cardsim.jit.pipeline import compiled_modules, compiling

    name = function_name(kernel)
    compiled_modules.add(name.partition(":")[0])
    with compiling():
        compiled = numba.cfunc(signature_of(kernel), **OPTIONS)(pkgutil.resolve_name(name))
    module = llvm.parse_assembly(compiled.inspect_llvm())
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != compiled.native_name:
            symbol.linkage = "internal"
    module.get_function(compiled.native_name).name = _symbol(kernel)
    # Now that LLVM sees every caller, it can drop Numba's handling of exceptions that are never raised. In a kernel
    # with many loops that takes a second round.
    for _ in range(3):
        passes = llvm.create_pass_builder(_target(), llvm.create_pipeline_tuning_options(speed_level=3))
        passes.getModulePassManager().run(module, passes)
        if not (calls := [f.name for f in module.functions if f.is_declaration and not f.name.startswith("llvm.")]):
            return bytes(_target().emit_object(_with_aligned_stack(module)))
    raise ValueError(f"the kernel {name} does not stand alone: it may raise or allocate, and calls {calls}")


def _with_aligned_stack(module: Any) -> Any:
    """Let each function align its stack frame to the width of a vector, which takes a frame pointer.

    Otherwise the vectors that LLVM spills may straddle cache lines or pages. That was measured to slow a kernel by up
    to 40%, depending on how deep the caller's stack happened to be.
    """
    # The text is edited, since llvmlite cannot set this attribute, and version 0.45 misplaces others.
    definition = r"(?m)^define .*\)(?: (?:local_)?unnamed_addr)?"
    return llvm.parse_assembly(re.sub(definition, r'\g<0> nounwind "frame-pointer"="all"', str(module)))


def link_kernel(kernel: type[Kernel], code: bytes) -> int:
    """Put an object file's kernel in memory for good, and give its address."""
    engine = _engine()
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return int(engine.get_function_address(_symbol(kernel)))


def _symbol(kernel: type[Kernel]) -> str:
    return function_name(kernel).replace(":", ".")


def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, model, features = processor()
    relocation = "static" if triple.startswith("x86") else "pic" if triple.startswith("ppc") else "default"
    options = {"opt": 3, "reloc": relocation, "codemodel": "jitdefault", "jit": True}
    return llvm.Target.from_triple(triple).create_target_machine(model, features, **options)


@functools.cache
def _engine() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
