"""The user's own SB3 models. Their files hold pickles, so loading one runs code from it."""

import functools
import json
import pickle
import zipfile
from pathlib import Path
from typing import Any

from rcss_env import storage
from rcss_env.policy import Predicts


def load(path: Path) -> Predicts:
    """A model that was trained under VecNormalize has its statistics in NAME.vecnormalize.pkl, beside NAME.zip."""
    import sb3_contrib
    import stable_baselines3 as sb3

    with storage.reading(path, "SB3 model"), zipfile.ZipFile(path) as archive:
        data = json.loads(archive.read("data"))
        family = data["policy_class"]["__module__"].split(".")[-2]
    statistics = path.with_suffix(".vecnormalize.pkl")
    # Off-policy models always store this field, so that theirs says nothing.
    if data.get("_last_original_obs") and "buffer_size" not in data and not statistics.exists():
        raise ValueError(
            f"{path} was trained under VecNormalize, whose statistics it does not hold: "
            f"save them with env.save({str(statistics)!r})"
        )
    algorithms: dict[str, Any] = {
        "common": sb3.PPO if "clip_range" in data else sb3.A2C, "sac": sb3.SAC, "td3": sb3.TD3, "dqn": sb3.DQN,
        "maskable": sb3_contrib.MaskablePPO, "recurrent": sb3_contrib.RecurrentPPO, "tqc": sb3_contrib.TQC,
        "qrdqn": sb3_contrib.QRDQN,
    }  # fmt: skip
    if family not in algorithms:
        raise ValueError(f"{path} has a custom policy class: load it yourself, and pass module:attribute")
    model = algorithms[family].load(path, device="cpu")
    if statistics.exists():
        normalise, predict = pickle.loads(statistics.read_bytes()).normalize_obs, model.predict
        model.predict = functools.wraps(predict)(lambda seen, *rest, **named: predict(normalise(seen), *rest, **named))
    return model
