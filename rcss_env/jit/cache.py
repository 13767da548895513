"""Compiled kernels on disk, named by their content, so that none is ever stale.

Numba's own cache watches only the file that defines a kernel, and misses an edited callee.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from rcss_env.atomic import write_atomically
from rcss_env.jit.fingerprint import fingerprint, trace
from rcss_env.jit.linking import SHARED, link


def cache_folder() -> Path:
    return Path(os.environ.get("RCSS_CACHE_DIR") or platformdirs.user_cache_dir("rcss-env"))


@functools.cache
def _own_source() -> str:
    """This folder decides how calls are linked and stored, which no kernel's fingerprint shows."""
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).hexdigest()


class DiskCache(NullCache):
    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        self._function = function
        self._options = options

    def _path(self, signature: Any, codegen: Any) -> Path:
        ingredients = (
            fingerprint(self._function),
            str(signature),
            self._options,
            codegen.magic_tuple(),
            _own_source(),
            numba.__version__,
            numba.config.BOUNDSCHECK,
            sys.version,
        )
        digest = hashlib.sha256(repr(ingredients).encode()).hexdigest()[:32]
        return cache_folder() / f"{self._function.__name__}-{digest}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        self._last_path = self._path(signature, context.codegen())
        try:
            links, stored = pickle.loads(self._last_path.read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        context.refresh()
        for function, arguments in links:
            link(function, arguments)
        return CompileResult._rebuild(context, *stored)

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # it holds an address that is good in this process only
            return
        callees = SHARED.keys() & trace(self._function)[1] - {self._function}
        links = [(function, arguments) for function in callees for arguments in SHARED[function][1]]
        with contextlib.suppress(OSError):  # a full or read-only disk only costs the next start its time
            self._last_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._last_path, dumps((links, result._reduce())))
