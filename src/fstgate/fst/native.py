"""Turns the kernels into a function that Python can call.

Importing numba takes longer than most jobs do. So it is used once, to make machine code that needs
no runtime, and later runs hand the stored code straight to LLVM's loader.
"""

import ctypes
import logging
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from fstgate.fst.store import remembered
from fstgate.home import cache_folder

_ENTRY = "fstgate_search"
_NUMBER, _ADDRESS = ctypes.c_int64, ctypes.c_void_p
# A call through CFUNCTYPE releases the interpreter lock.
_SIGNATURE = ctypes.CFUNCTYPE(_NUMBER, _NUMBER, *[_ADDRESS] * 6, _NUMBER, _NUMBER)
_loading = threading.Lock()


def search_function() -> Callable[..., int]:
    """`kernels.entry.search`, compiled."""
    with _loading:
        return _load()[0]


@cache
def _load() -> tuple[Callable[..., int], object]:
    import llvmlite  # type: ignore[import-untyped]
    import llvmlite.binding as llvm  # type: ignore[import-untyped]

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple = llvm.get_process_triple()
    # No processor is named, so the code also runs where a disk or an image is shared.
    machine = llvm.Target.from_triple(triple).create_target_machine(opt=3, jit=True)
    # Like bytecode, it belongs to the installation and serves every user and home.
    folders = [Path(__file__).with_name("__pycache__"), cache_folder() / "kernels"]
    code = remembered(f"{triple} {llvmlite.__version__}", folders, lambda: _compile(llvm, machine))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    # The engine owns the code's memory, so it is kept too.
    return _SIGNATURE(engine.get_function_address(_ENTRY)), engine


def _compile(llvm: Any, machine: Any) -> bytes:
    logging.getLogger("fstgate").warning(
        "Preparing the search engine, which takes about ten seconds. This happens once."
    )
    from fstgate.fst.kernels.entry import compiled

    function = compiled()
    module = llvm.parse_assembly(function.inspect_llvm())
    module.get_function(function.native_name).name = _ENTRY
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != _ENTRY:
            value.linkage = "internal"
    # With the rest private, the optimiser drops numba's exception handling, which nothing reaches.
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    builder.getModulePassManager().run(module, builder)
    outside = [f.name for f in module.functions if f.is_declaration and "llvm." not in f.name]
    if outside:
        raise RuntimeError(f"The kernels must stand alone, but they call {outside}")
    return bytes(machine.emit_object(module))
