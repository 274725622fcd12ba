"""How the inner loops are compiled, and where the compiled code is kept.

This is the only file that reaches below Numba's public API, which is why its version has an upper bound.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numba
from llvmlite import ir
from numba.core import caching, cgutils
from numba.core.ccallback import CFunc
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload

_PACKAGE = Path(__file__).parent


def _cache_folder() -> Path:
    """Each CPU gets a folder of its own. So does each edit, since Numba misses one to another file."""
    cpu = cpu_target.target_context.codegen().magic_tuple()
    compiler = sys.version_info[:2], numba.__version__, os.environ.get("NUMBA_BOUNDSCHECK")
    digest = hashlib.sha256(f"{_PACKAGE} {cpu} {compiler}".encode())
    for path in sorted(_PACKAGE.rglob("*.py")):
        source = path.read_bytes()
        if path.relative_to(_PACKAGE).parts[0] in ("kernels.py", "tree", "learn") or b"@kernel" in source:
            digest.update(source)
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return home / "gaintree" / digest.hexdigest()[:16]


CACHE = _cache_folder()


class _Locator(caching.InTreeCacheLocator):
    """Numba's own locators follow its global settings, and refuse a folder that can only be read."""

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_Locator":
        return cls(py_func, py_file)

    def get_cache_path(self) -> str:
        return str(CACHE / self.get_suitable_cache_subpath(self._py_file))


class _CacheFormat(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    """A cache only saves time. What cannot be loaded is compiled, and what cannot be saved still runs."""

    _impl_class: Any = _CacheFormat
    saved_all = True

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except (OSError, EOFError, UnpicklingError):
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except (OSError, EOFError, UnpicklingError):
            _Cache.saved_all = False


# Kernels never allocate, so they can do without Numba's reference counts (`_nrt`).
# Those are atomic: threads that share a table would spend their time fighting over them.
_PLAIN: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_NO_WRAPPER: dict[str, Any] = {"no_cpython_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls. It runs without the GIL."""
    compiled: Any = numba.njit(nogil=True, **_PLAIN)(function)
    compiled._cache = _Cache(function)
    return compiled


def c_function(function: Callable[..., Any], signature: Any) -> Any:
    """Compile a function that kernels call by its address. It is a `numba.cfunc`, cached with the kernels."""
    types = signature.args, signature.return_type
    compiled: Any = CFunc(function, types, locals={}, options={"error_model": "numpy"})
    compiled._cache = _Cache(function)
    compiled.compile()
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call."""
    return numba.njit(forceinline=True, **_PLAIN, **_NO_WRAPPER)(function)


def by_type(choose: Callable[..., Any]) -> Any:
    """Make an inlined function of one that is given the arguments' types and returns the code for them."""

    def only_in_kernels(*arguments: Any) -> None:
        raise TypeError(f"{choose.__name__} is for kernels only")

    options: Any = {"forceinline": True, **_PLAIN}
    overload(only_in_kernels, jit_options=options, strict=False)(choose)
    return only_in_kernels


def _prefetch(typing_context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        pointer, word = cgutils.voidptr_t, cgutils.int32_t
        hint = builder.module.declare_intrinsic(
            "llvm.prefetch", [pointer], ir.FunctionType(ir.VoidType(), [pointer, *[word] * 3])
        )
        builder.call(hint, [builder.bitcast(start, pointer), word(0), word(3), word(1)])  # read, keep, data

    return numba.void(array), generate


prefetch: Any = intrinsic(_prefetch)
"""In a kernel: start bringing the head of an array into the cache."""


def function_caller(argument_type: Any) -> Any:
    """For kernels: `call(address, argument)` runs a `numba.cfunc` that takes this type and gives a double."""

    def call(typing_context: Any, address: Any, argument: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            function = ir.FunctionType(ir.DoubleType(), [context.get_value_type(argument_type)])
            return builder.call(builder.inttoptr(arguments[0], function.as_pointer()), [arguments[1]])

        return numba.float64(numba.int64, argument_type), generate

    return intrinsic(call)


def is_compiled() -> bool:
    """Whether the cache holds every kernel, for this CPU."""
    return os.path.exists(CACHE / "complete")


def make_cache() -> bool:
    """Whether compiled code can be kept."""
    with suppress(OSError):
        CACHE.mkdir(parents=True, exist_ok=True)
    return os.access(CACHE, os.W_OK)


def mark_compiled() -> None:
    if _Cache.saved_all:
        with suppress(OSError):
            (CACHE / "complete").touch()
