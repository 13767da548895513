"""Choosing among actions with 0/1 rewards, and knowing when to stop."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rcss_agents.corners import bayes
from rcss_env.errors import one_of
from rcss_env.jit.records import checked_number

SIMULATION, PAPER_SIMULATIONS = 37, 60  # corners in one of the paper's simulations; how many it plays
ERROR_RATE = 0.05
_GROWTH = 0.2  # each round adds this share of the trials so far
_TIGHTEST = 25.0  # the summed variance near which the boundary is at its tightest, a few hundred corners in


class Selector:
    """Counts have a row for each member of a cluster and a column for each action. They may be a user's own.

    The default method looks after every round, so it drops an action only when a confidence sequence, which
    holds at all looks at once, puts it behind another. "paper" looks once, after 2,220 trials of each.
    """

    def __init__(
        self, successes: Any, trials: Any, method: str = "default", budget: int = 20_000, margin: float = 0.02
    ) -> None:
        self.successes = np.atleast_2d(np.array(successes))
        self.trials = np.broadcast_to(trials, self.successes.shape).copy()
        if not (
            (self.successes >= 0) & (self.successes <= self.trials) & (self.successes % 1 + self.trials % 1 == 0)
        ).all():
            raise ValueError("successes must be whole numbers from 0 to the number of trials")
        checked_number("the count of formations to compare", self.trials.shape[1], 2, 1000)
        self.paper = one_of("method", method, ("default", "paper")) == "paper"
        self.budget = (
            SIMULATION * PAPER_SIMULATIONS if self.paper else checked_number("budget", budget, 1, 1e9, whole=True)
        )
        self.margin = checked_number("margin", margin, 0, 1)
        self.alive = np.ones(self.trials.shape[1], bool)
        self._drop_losers()

    @classmethod
    def fresh(cls, actions: int, members: int = 1, **options: Any) -> "Selector":
        return cls(np.zeros((members, actions), int), 0, **options)

    def counts(self, action: int) -> tuple[int, int]:
        return int(self.successes[:, action].sum()), int(self.trials[:, action].sum())

    @property
    def means(self) -> np.ndarray:
        return (self.successes.sum(axis=0) + bayes.PRIOR) / (self.trials.sum(axis=0) + 2 * bayes.PRIOR)

    @property
    def leader(self) -> int:
        return int(np.where(self.alive, self.means, -1).argmax())

    def _gaps(self) -> tuple[np.ndarray, np.ndarray]:
        """Each action's lead over each other one, and Robbins's normal-mixture bound on its error."""
        means, trials = self.means, self.trials.sum(axis=0) + 2 * bayes.PRIOR
        variances = means * (1 - means) / trials
        paired = np.minimum(trials[:, None], trials)
        summed = paired**2 * (variances[:, None] + variances) + _TIGHTEST
        rate = ERROR_RATE / (len(means) - 1)
        return means[:, None] - means, np.sqrt(summed * np.log(summed / (_TIGHTEST * rate**2))) / paired

    def _drop_losers(self) -> None:
        if not self.paper:
            leads, bounds = self._gaps()
            self.alive &= ~(leads > bounds)[self.alive].any(axis=0)

    def wanted(self) -> np.ndarray:
        """The next round's trials for each member and action; all 0 when it is time to stop."""
        played, members = self.trials.sum(axis=0), len(self.trials)
        step = self.budget if self.paper else max(SIMULATION, math.ceil(_GROWTH * played[self.alive].min()))
        more = np.minimum(step, self.budget - played).clip(0) * self.alive * (self.paper or self.verdict == "undecided")
        # Members take turns, so that each weighs the same.
        turns = np.arange(members)[:, None]
        return (played + more + turns) // members - (played + turns) // members

    def update(self, successes: Any, trials: Any) -> None:
        self.successes, self.trials = self.successes + successes, self.trials + trials
        self._drop_losers()

    def run(self, play: Callable[[np.ndarray], np.ndarray]) -> "Selector":
        """`play` takes trials for each member and action, and returns the successes."""
        while (trials := self.wanted()).any():
            self.update(play(trials), trials)
        return self

    @property
    def verdict(self) -> str:
        """ "winner"; "equivalent", if the best are within `margin` of each other; or "undecided"."""
        others = [action for action in np.flatnonzero(self.alive).tolist() if action != self.leader]
        if self.paper:
            ahead = all(bayes.difference_hdi(self.counts(self.leader), self.counts(other))[0] > 0 for other in others)
            return "winner" if ahead else "undecided"
        leads, bounds = self._gaps()
        close = (np.abs(leads) + bounds)[self.leader, others] < self.margin
        return "winner" if not others else "equivalent" if close.all() else "undecided"

    def dissenters(self) -> dict[int, int]:
        """Members against whom another action is credibly better than the leader, and that action."""
        members, actions = self.trials.shape
        found: dict[int, int] = {}
        for member, counts in enumerate(
            np.stack([self.successes, self.trials], axis=-1).tolist() if members > 1 else ()
        ):
            chances = []
            for action in range(actions):
                values, masses = bayes.difference(counts[action], counts[self.leader])
                chances.append(masses[values > 0].sum() * (counts[action][1] >= SIMULATION))
            if max(chances) > 1 - ERROR_RATE / (members * (actions - 1)):
                found[member] = int(np.argmax(chances))
        return found
