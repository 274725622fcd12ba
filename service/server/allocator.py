"""Making glibc, and the jemalloc inside Polars, give freed memory back."""

import ctypes
import os
import platform
import threading
import time

_M_ARENA_MAX = -8
_RELEASE_SECONDS = 2

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def use_one_arena() -> None:
    """Each thread's arena or cache would keep the most that it ever held, which adds up to far too much.

    Call it before Polars is imported and any thread starts.
    """
    inherited = os.environ.get("_RJEM_MALLOC_CONF")  # Polars sets it too, in any program that starts this one
    os.environ["_RJEM_MALLOC_CONF"] = ",".join(filter(None, ["narenas:1,tcache_max:1024", inherited]))
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def keep_releasing_free_memory() -> None:
    """By itself, glibc gives back only what is free at the end of its heap."""

    def release(glibc: ctypes.CDLL) -> None:
        while True:
            time.sleep(_RELEASE_SECONDS)
            glibc.malloc_trim(0)

    if _glibc:
        threading.Thread(target=release, args=[_glibc], daemon=True).start()
