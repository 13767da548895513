"""`RuleTablePolicy`: the paper's 960 rules for the ball holder."""

from typing import Any

import gymnasium as gym
import numpy as np

from rcss_agents.evolution.genome import Genome
from rcss_env import storage
from rcss_env.skills.plans import CHOICES
from rcss_env.tasks.ball_holder import AREA_SCALE, HOLDER_VIEW, SHIRT_SCALE
from rcss_env.team.records import AREA_COLUMNS, AREA_ROWS, Tactics
from rcss_env.team.spec import Team

KIND, VERSION = "rule table", 1
SHAPE = (10, 2, AREA_COLUMNS, AREA_ROWS)
_HALVES = ("near", "not near")
_PLAYER, _FAR, _COLUMN, _ROW = np.indices(SHAPE).reshape(4, -1)
_LANE = np.minimum(_ROW, AREA_ROWS - 1 - _ROW)  # the two wings are alike


class RuleTablePolicy(Genome):
    """`genes` runs through shirts 2 to 11; for each, the 48 areas with an opponent near, then the 48 without.
    A gene is a choice from 1 to 12, in the order of `rcss/BallHolder-v0`'s actions."""

    env_id = "rcss/BallHolder-v0"
    LENGTH, LOW, HIGH, ORDERED = 960, 1, len(CHOICES), False
    LINKAGE = [  # noqa: RUF012
        (_FAR * 0, 0.25),
        (_FAR, 0.4),
        (_COLUMN // 2, 0.4),
        (_COLUMN, 0.4),
        (_COLUMN * 2 + _FAR, 0.4),
        ((_COLUMN * 3 + _LANE) * 2 + _FAR, 0.3),
        (_PLAYER, 0.2),
        (np.arange(960), 0.1),
    ]
    action_space = gym.spaces.Discrete(len(CHOICES))

    def fits(self, width: int) -> bool:
        return width > len(HOLDER_VIEW)

    @classmethod
    def decide(cls, genes: np.ndarray, observations: np.ndarray, keywords: dict[str, Any]) -> np.ndarray:
        shirt, area, near = np.rint(observations[:, :3] / (SHIRT_SCALE, AREA_SCALE, 1)).astype(int).T
        rule = ((shirt - 2).clip(0, 9) * 2 + 1 - near.clip(0, 1)) * 48 + area.clip(0, 47)
        return genes[np.arange(len(rule)), rule] - 1

    def write(self, tactics: Tactics) -> None:
        tactics.has_table, tactics.table[:] = True, self.genes.reshape(tactics.table.shape) - 1

    def as_team(self) -> Team:
        return Team(holder=self)

    def save(self, path: storage.FilePath) -> None:
        """Each half of a player's rules is a picture of the pitch: six rows of eight, attacking to the right."""
        players = {
            str(k + 2): {
                name: [" ".join(f"{rule:2d}" for rule in row) for row in half.T]
                for name, half in zip(_HALVES, halves, strict=True)
            }
            for k, halves in enumerate(self.genes.reshape(SHAPE))
        }
        content = {"keywords": self.saved_keywords(), "choices": dict(enumerate(CHOICES, 1)), "players": players}
        storage.save_json(path, KIND, VERSION, content)

    @classmethod
    def load(cls, path: storage.FilePath) -> "RuleTablePolicy":
        content = storage.load_json(path, KIND, VERSION)
        with storage.reading(path, KIND):
            genes = np.zeros(SHAPE, int)
            for k, half in np.ndindex(SHAPE[:2]):
                rows = [row.replace(",", " ").split() for row in content["players"][str(k + 2)][_HALVES[half]]]
                if [len(row) for row in rows] != [AREA_COLUMNS] * AREA_ROWS:
                    raise ValueError(
                        f"player {k + 2}'s {_HALVES[half]!r} rules are not {AREA_ROWS} rows of {AREA_COLUMNS}"
                    )
                genes[k, half] = np.array(rows, int).T
            return cls(genes, **content.get("keywords", {}))

    def plot(self, path: storage.FilePath | None = None) -> Any:
        """A pitch map for each player."""
        from rcss_agents.evolution.figures import saved, table_figure

        return saved(table_figure(self.genes.reshape(SHAPE), _HALVES), path)
