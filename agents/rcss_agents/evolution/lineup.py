"""`RankWeightedLineup`: equation 7 of the paper."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rcss_agents.evolution.genome import Genome
from rcss_env import storage
from rcss_env.logs.game import Game
from rcss_env.server.settings import read_conf
from rcss_env.tasks.lineup import PRESETS, TRAITS

KIND, VERSION = "line-up", 1
SHAPE = (10, len(TRAITS))
_PLAYER, _TRAIT = np.indices(SHAPE).reshape(2, -1)


def assign(weights: np.ndarray, traits: np.ndarray, most: int) -> np.ndarray:
    """The types of shirts 2 to 11 with the highest sum of values, none used more than `most` times."""
    from scipy.optimize import linear_sum_assignment

    ranks = (traits[:, None] > traits).sum(axis=1) + 1  # the largest has the highest rank
    places = np.arange(len(traits)).repeat(min(most, 11))[1:]  # the goalie has taken one of type 0's
    if len(places) < len(weights):
        raise ValueError(f"{len(traits)} types, used at most {most} times each, are too few for a team")
    return places[linear_sum_assignment((weights @ ranks.T)[:, places], maximize=True)[1]]


class RankWeightedLineup(Genome):
    """Nine weights from -3 to 3 for each of shirts 2 to 11. A type's value to a player is the weighted sum of
    its ranks among the pool. Keywords `preset` or `pt_max` say how often a type may be used."""

    env_id = "rcss/Lineup-v0"
    LENGTH, LOW, HIGH, ORDERED = 90, -3, 3, True
    LINKAGE = [(_TRAIT, 1.0), (np.digitize(_PLAYER, (4, 7)) * 9 + _TRAIT, 0.7), (np.arange(90), 0.5)]  # noqa: RUF012

    def fits(self, width: int) -> bool:
        return width % len(TRAITS) == 0

    @classmethod
    def decide(cls, genes: np.ndarray, observations: np.ndarray, keywords: dict[str, Any]) -> np.ndarray:
        pools = observations.reshape(len(observations), -1, len(TRAITS))
        most = _most(keywords)
        return np.array([assign(one.reshape(SHAPE), pool, most) for one, pool in zip(genes, pools, strict=True)])

    def choose(
        self, types: Game | Sequence[Mapping[str, float]] | np.ndarray, pt_max: int | None = None
    ) -> dict[int, int]:
        """Each shirt's type, from a game's pool and its own limit, or from a list of types."""
        if isinstance(types, Game):
            pt_max, types = pt_max or types.player_params.get("pt_max"), types.player_types
        if not len(types):
            raise ValueError("there are no player types to choose from")
        traits = np.array([[kind[name] for name in TRAITS] for kind in types])
        chosen = assign(self.genes.reshape(SHAPE), traits, pt_max or _most(self.keywords))
        return dict(enumerate([0, *chosen.tolist()], 1))

    def save(self, path: storage.FilePath) -> None:
        weights = {
            str(k + 2): dict(zip(TRAITS, row, strict=True)) for k, row in enumerate(self.genes.reshape(SHAPE).tolist())
        }
        storage.save_json(path, KIND, VERSION, {"keywords": self.saved_keywords(), "weights": weights})

    @classmethod
    def load(cls, path: storage.FilePath) -> "RankWeightedLineup":
        content = storage.load_json(path, KIND, VERSION)
        with storage.reading(path, KIND):
            _most(content["keywords"])
            return cls(
                [[content["weights"][str(k + 2)][name] for name in TRAITS] for k in range(SHAPE[0])],
                **content["keywords"],
            )

    def plot(self, path: storage.FilePath | None = None) -> Any:
        from rcss_agents.evolution.figures import saved, weights_figure

        return saved(weights_figure(self.genes.reshape(SHAPE), list(TRAITS)), path)


def _most(keywords: dict[str, Any]) -> int:
    conf = read_conf(keywords["player_conf"]) if "player_conf" in keywords else {}
    return int((conf | PRESETS[str(keywords.get("preset", "today"))] | keywords).get("pt_max", 1))
