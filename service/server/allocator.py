"""Making glibc give freed memory back. With another C library, these do nothing."""

import ctypes
import platform

_M_ARENA_MAX = -8

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def use_one_arena() -> None:
    """Each thread's arena would keep the most that it ever held, which adds up to far more than is in use."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
