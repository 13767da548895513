"""Finding rcssserver and libfaketime, and saying what to install if they are not there."""

import functools
import glob
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_ADVICE = (
    "Build rcssserver 19 as https://github.com/rcsoccersim/rcssserver describes, "
    "and put it on PATH or name it in the RCSSSERVER environment variable."
)


def find_server() -> str:
    if sys.platform != "linux":
        raise NotImplementedError('backend="rcssserver" runs on Linux only; the embedded simulator runs anywhere')
    named = os.environ.get("RCSSSERVER")
    path = shutil.which(os.path.expanduser(named or "rcssserver"))
    if path is None:
        problem = f"RCSSSERVER names {named}, which is not a program." if named else "rcssserver is not on PATH."
        raise FileNotFoundError(f"{problem} {_ADVICE}")
    _check_version(path)
    return os.path.abspath(path)


@functools.cache
def _check_version(path: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        try:
            run = subprocess.run(
                [path, "help"],
                env=os.environ | {"HOME": home, "RCSS_CONF_DIR": home},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=5,
            )
            said = (run.stdout + run.stderr).decode(errors="replace").strip()
        except (OSError, subprocess.TimeoutExpired) as error:
            said = str(error)
    if not re.match(r"rcssserver-19\.", said):
        raise OSError(f"{path} is not a working rcssserver 19: it says {said.partition(chr(10))[0][:200]!r}. {_ADVICE}")


def find_faketime() -> str:
    """The library that freezes the server's clock, so that it waits for us however long we take."""
    prefixes = [sys.prefix, "/usr", "/usr/local"]
    if wrapper := shutil.which("faketime"):
        prefixes.insert(0, str(Path(wrapper).resolve().parent.parent))
    patterns = [
        f"{glob.escape(prefix)}/{lib}/faketime/libfaketime.so.1" for prefix in prefixes for lib in ("lib*", "lib/*")
    ]
    for path in (found for pattern in patterns for found in glob.glob(pattern)):
        return path
    raise FileNotFoundError(
        'backend="rcssserver" needs libfaketime, to keep the server from playing on while your program pauses: '
        "`apt install libfaketime` or `conda install -c conda-forge libfaketime`."
    )
