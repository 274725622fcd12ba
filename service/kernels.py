"""How the inner loops are compiled, and where the compiled code is kept.

This is the only file that reaches below Numba's public API, which is why its version has an upper bound.
"""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.config import reload_config
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic, overload

from .errors import Refusal


def _cache_folder() -> Path:
    # Numba does not notice an edit to a helper in another file, so each edit gets a folder of its own.
    package = Path(__file__).parent
    digest = hashlib.sha256(f"{package} {numba.__version__} {os.environ.get('NUMBA_BOUNDSCHECK')}".encode())
    for path in sorted(package.rglob("*.py")):
        source = path.read_bytes()
        if path.relative_to(package).parts[0] in ("kernels.py", "tree", "learn") or b"@kernel" in source:
            digest.update(source)
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return home / "gaintree" / digest.hexdigest()[:16]


CACHE = _cache_folder()
os.environ["NUMBA_CACHE_DIR"] = str(CACHE)
reload_config()

# Kernels never allocate, so they can do without Numba's reference counts (`_nrt`).
# Those are atomic: threads that share a table would spend their time fighting over them.
_PLAIN: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_NO_WRAPPER: dict[str, Any] = {"no_cpython_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls. It runs without the GIL."""
    return numba.njit(cache=True, nogil=True, **_PLAIN)(function)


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


trailing_zeros: Any = numbers.trailing_zeros
"""In a kernel: the index of an integer's lowest set bit."""


def function_caller(argument_type: Any) -> Any:
    """For kernels: `call(address, argument)` runs a `numba.cfunc` that takes this type and gives a double."""

    def call(typing_context: Any, address: Any, argument: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            function = ir.FunctionType(ir.DoubleType(), [context.get_value_type(argument_type)])
            return builder.call(builder.inttoptr(arguments[0], function.as_pointer()), [arguments[1]])

        return numba.float64(numba.int64, argument_type), generate

    return intrinsic(call)


def is_compiled() -> bool:
    return (CACHE / "complete").exists()


def make_cache() -> None:
    try:
        CACHE.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = f"Cannot keep compiled code in {CACHE}: {error.strerror}. Set XDG_CACHE_HOME."
        raise Refusal("bad_setting", message) from error


def mark_compiled() -> None:
    (CACHE / "complete").touch()
