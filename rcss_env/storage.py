"""The package's own files: versioned JSON, and arrays with a JSON header. Loading them runs no code."""

import csv
import io
import json
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from rcss_env.atomic import atomic_path, write_atomically

MOST_BYTES = 256 * 2**20
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
FilePath = str | os.PathLike[str]


@contextmanager
def reading(path: FilePath, kind: str) -> Iterator[None]:
    """Turn whatever a damaged file sets off into one error that names the file and the reason."""
    try:
        yield
    except KeyError as error:
        raise ValueError(f"{path} is not a usable {kind}: it lacks {error}") from None
    except Exception as error:  # zipfile, csv, json and NumPy have a dozen kinds between them
        if isinstance(error, OSError) and error.filename:
            raise
        reason = str(error) or type(error).__name__
        reason = reason if len(reason) < 800 else f"{reason[:300]} ... {reason[-400:]}"
        raise ValueError(f"{path} is not a usable {kind}: {reason}") from None


def _header(kind: str, version: int, content: Mapping[str, Any]) -> dict[str, Any]:
    return {"format": f"rcss-env {kind}", "version": version, **content}


def _checked(content: Any, kind: str, version: int) -> dict[str, Any]:
    if not isinstance(content, dict) or content.get("format") != f"rcss-env {kind}":
        raise ValueError(f"its format is {content.get('format') if isinstance(content, dict) else None!r}")
    if content["version"] != version:
        raise ValueError(f"it has version {content['version']!r} and this rcss-env reads {version}; upgrade it")
    return {name: value for name, value in content.items() if name not in ("format", "version")}


def _refuse_huge(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(f"it holds more than {MOST_BYTES // 2**20} MB")


def save_json(path: FilePath, kind: str, version: int, content: Mapping[str, Any]) -> None:
    write_atomically(path, json.dumps(_header(kind, version, content), indent=1) + "\n")


def load_json(path: FilePath, kind: str, version: int) -> dict[str, Any]:
    with reading(path, kind):
        _refuse_huge(Path(path).stat().st_size)
        return _checked(json.loads(Path(path).read_bytes()), kind, version)


def save_arrays(path: FilePath, kind: str, version: int, content: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, header=json.dumps(_header(kind, version, content)), allow_pickle=False, **arrays)


def load_arrays(path: FilePath, kind: str, version: int) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    with reading(path, kind), zipfile.ZipFile(path) as archive:
        _refuse_huge(sum(member.file_size for member in archive.infolist()))
        arrays = {
            name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name)) for name in archive.namelist()
        }
        return _checked(json.loads(arrays.pop("header").item()), kind, version), arrays


def format_of(path: FilePath) -> str:
    """The kind of one of our files, such as "network"."""
    with reading(path, "rcss-env file"):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                _refuse_huge(archive.getinfo("header.npy").file_size)
                text = np.lib.format.read_array(archive.open("header.npy")).item()
        else:
            _refuse_huge(Path(path).stat().st_size)
            text = Path(path).read_bytes()
        return json.loads(text)["format"].removeprefix("rcss-env ")[:80]


def as_csv(rows: Iterable[Iterable[Any]]) -> str:
    """Text that starts like a formula gets an apostrophe, or a spreadsheet would run it."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell for cell in row]
        for row in rows
    )
    return out.getvalue()
