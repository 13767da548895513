"""The paper's experiment: cluster the opponents, then select an action for each cluster."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rcss_agents.corners import bayes
from rcss_agents.corners.clustering import cluster
from rcss_agents.corners.opponents import Opponent
from rcss_agents.corners.playing import play, seed_for
from rcss_agents.corners.policy import CornerAdvisorPolicy
from rcss_agents.corners.selector import Selector
from rcss_agents.spreading import HERE, Spread
from rcss_env.formations.blocks import METRES_BETWEEN


class Advisor:
    """For another situation, give opponents with other descriptors and arenas, and their `ground` distances."""

    def __init__(
        self, opponents: Sequence[Opponent], formations: Sequence[str], ground: np.ndarray = METRES_BETWEEN,
        clusters: int | None = None, seed: int = 0, **options: Any,
    ) -> None:  # fmt: skip
        for name, count in Counter(opponent.name for opponent in opponents).items():
            if count > 1:
                raise ValueError(f"the opponent {name} is given {count} times")
        self.opponents, self.formations, self.ground, self.seed = list(opponents), list(formations), ground, seed
        self.clusters = cluster(np.array([opponent.descriptor for opponent in opponents]), ground, clusters)
        labels = self.clusters.labels
        self.members = [[opponents[i] for i in np.flatnonzero(labels == k).tolist()] for k in range(labels.max() + 1)]
        self.selectors = [Selector.fresh(len(formations), len(members), **options) for members in self.members]

    @property
    def trials(self) -> int:
        return sum(int(selector.trials.sum()) for selector in self.selectors)

    def rounds(self, spread: Spread = HERE) -> Iterator[int]:
        """Play until every cluster has stopped, yielding after each round the number still open."""
        wanted = [selector.wanted() for selector in self.selectors]
        while any(trials.any() for trials in wanted):
            jobs = [
                (member.arena, trials, seed_for(self.seed, k, i, int(self.selectors[k].trials.sum())))
                for k, members in enumerate(self.members)
                for i, (member, trials) in enumerate(zip(members, wanted[k], strict=True))
            ]
            successes = list(spread.map(play, jobs))
            for selector, trials in zip(self.selectors, wanted, strict=True):
                selector.update([successes.pop(0) for _ in trials], trials)
            wanted = [selector.wanted() for selector in self.selectors]
            yield sum(bool(trials.any()) for trials in wanted)

    def run(self, spread: Spread = HERE) -> "Advisor":
        for _ in self.rounds(spread):
            pass
        return self

    def progress(self) -> list[dict[str, list]]:
        """All that a resumed run needs, beside its settings."""
        return [
            {name: getattr(one, name).tolist() for name in ("successes", "trials", "alive")} for one in self.selectors
        ]

    def resume(self, progress: list[dict[str, list]]) -> None:
        for selector, saved in zip(self.selectors, progress, strict=True):
            for name in ("successes", "trials", "alive"):
                setattr(selector, name, np.reshape(saved[name], getattr(selector, name).shape))

    def policy(self, keywords: dict[str, Any] | None = None) -> CornerAdvisorPolicy:
        overall = np.average(
            [selector.means for selector in self.selectors], axis=0, weights=list(map(len, self.members))
        )
        choices, clusters = [selector.leader for selector in self.selectors], self.clusters
        env_id = self.opponents[0].arena.env_id
        return CornerAdvisorPolicy(
            self.formations,
            clusters.centres,
            choices,
            int(overall.argmax()),
            clusters.reach,
            self.ground,
            env_id,
            keywords or {},
        )

    def table(self) -> list[dict[str, Any]]:
        """The paper's table 1, with a row for each cluster."""
        return [
            {
                "cluster": k + 1,
                "members": [member.name for member in members],
                **findings(selector, self.formations),
                "dissenters": {members[i].name: self.formations[action] for i, action in selector.dissenters().items()},
            }
            for k, (members, selector) in enumerate(zip(self.members, self.selectors, strict=True))
        ]


def findings(selector: Selector, names: Sequence[str]) -> dict[str, Any]:
    leader, means = selector.leader, selector.means
    best = selector.counts(leader)
    return {
        "formation": names[leader],
        "verdict": selector.verdict,
        "hdi": bayes.hdi(*best),
        "superiority": float(means[leader] / np.delete(means, leader).max()),
        "rates": [
            {
                "formation": name,
                "successes": selector.counts(action)[0],
                "trials": selector.counts(action)[1],
                "hdi": bayes.hdi(*selector.counts(action)),
                "behind_by_hdi": None if action == leader else bayes.difference_hdi(best, selector.counts(action)),
            }
            for action, name in enumerate(names)
        ],
    }
