"""A training run's folder."""

import itertools
import platform
import sys
import tomllib
from dataclasses import asdict, dataclass, field
from importlib import metadata, resources
from pathlib import Path
from typing import Any

from rcss_env import storage
from rcss_env.errors import one_of
from rcss_env.registry import bare_id

KIND, VERSION = "run", 1
CONFIG, POLICY, JSON_POLICY, CHECKPOINT = "config.json", "policy.npz", "policy.json", "checkpoint.pt"
_PACKAGES = ("rcss-env", "gymnasium", "numba", "numpy", "stable-baselines3", "torch")


def default_hyperparameters(env_id: str, algorithm: str) -> dict[str, Any]:
    tables = tomllib.loads(resources.files("rcss_baselines").joinpath("hyperparameters.toml").read_text())
    recipes = tables.get(bare_id(env_id), {})
    one_of("algorithm", algorithm, [name for name in tables | recipes if "/" not in name])
    return tables[algorithm.partition("-")[0]] | recipes.get(algorithm, {})


def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: metadata.version(name) for name in _PACKAGES}}


@dataclass
class RunConfig:
    env: str
    algorithm: str
    seed: int
    keywords: dict[str, Any]
    hyperparameters: dict[str, Any]
    command: list[str] = field(default_factory=lambda: ["rcss", *sys.argv[1:]])
    versions: dict[str, str] = field(default_factory=_versions)

    def save(self, folder: Path) -> None:
        storage.save_json(folder / CONFIG, KIND, VERSION, asdict(self))

    @classmethod
    def load(cls, folder: Path) -> "RunConfig":
        if not (folder / CONFIG).is_file():
            raise FileNotFoundError(f"{folder} is not a run's folder: it has no {CONFIG}")
        content = storage.load_json(folder / CONFIG, KIND, VERSION)
        with storage.reading(folder / CONFIG, KIND):
            return cls(**content)


def check_free(folder: Path | None) -> None:
    if folder is not None and folder.exists() and any(folder.iterdir()):
        raise FileExistsError(f"{folder} is not empty, and a run is never overwritten: choose another folder")


def new_folder(wanted: Path | None, name: str) -> Path:
    """Create `wanted`, or the first free `runs/NAME-N`. Never one that holds someone's work."""
    if wanted is not None:
        check_free(wanted)
        wanted.mkdir(parents=True, exist_ok=True)
        return wanted
    for number in itertools.count(1):
        try:
            (folder := Path("runs", f"{name}-{number}")).mkdir(parents=True)
            return folder
        except FileExistsError:
            continue
    raise AssertionError


def short_name(env_id: str) -> str:
    """ "rcss/CornerKick-v0" as "cornerkick"."""
    return env_id.rpartition("/")[2].rpartition("-v")[0].lower() or "run"
