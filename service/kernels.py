"""How the inner loops are compiled, and where the compiled code is kept."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.config import reload_config


def _cache_folder() -> Path:
    # Numba does not notice an edit to a helper in another file, so each edit gets a folder of its own.
    package = Path(__file__).parent
    digest = hashlib.sha256(f"{package} {numba.__version__}".encode())
    for path in sorted([Path(__file__), *package.glob("tree/*.py"), *package.glob("learn/*.py")]):
        if b"@kernel" in (source := path.read_bytes()) or b"@inlined" in source:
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


def is_compiled() -> bool:
    return (CACHE / "complete").exists()


def mark_compiled() -> None:
    (CACHE / "complete").touch()
