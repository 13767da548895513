"""rcss evaluate"""

from typing import Any

from rcss_baselines import evaluation, loading
from rcss_baselines.cli import common

_ASIDE = {"backend", "rewards"}  # these do not change what a policy faces


def setting_for(policies: list[str], env: str | None, keywords: list[str] | None) -> tuple[str, dict[str, Any]]:
    """The id and keywords given, filled in from those that the first saved policy was trained with."""
    origins = (loading.trained_on(policy, env or common.DEFAULT_ENV) for policy in policies)
    saved_env, saved = next((found for found in origins if found[0]), (None, {}))
    return env or saved_env or common.DEFAULT_ENV, saved | common.assignments(keywords)


def evaluate(
    *policies: str,
    env: str | None = None,
    episodes: int | None = None,
    seed: int = 0,
    backend: str = "embedded",
    keywords: common.Keywords = None,
    as_json: common.Json = False,
) -> None:
    """Score policies on fresh episodes, with 95% intervals and a count of outcomes.

    Args:
        policies: Names such as scripted, run folders, SB3 .zip files or module:attribute. By default, the fixed ones.
            All play in the setting of the first that was trained, as changed by --set.
        env: The environment; by default the one that a run was trained on, or rcss/Dribble-v0.
        episodes: By default 2,000, or 100 whole matches.
        backend: embedded or rcssserver.
        seed: Picks the evaluation episodes, none of which training sees.
    """
    env, settings = setting_for(list(policies), env, keywords)
    settings = {"backend": backend} | settings
    loaded = {
        name: loading.load(env, name, seed, **settings) for name in policies or loading.fixed_names(env, **settings)
    }
    for name in policies:
        saved_id, trained = loading.trained_on(name, env)
        if saved_id and any(settings.get(key) != trained.get(key) for key in {*settings, *trained} - _ASIDE):
            common.note(f"{name} was trained in another setting: {evaluation.setting_name(env, trained)}.")
    scores = {name: evaluation.evaluate(policy, env, episodes, seed, **settings) for name, policy in loaded.items()}
    common.print_scores(env, settings, scores, as_json, seed=seed)
