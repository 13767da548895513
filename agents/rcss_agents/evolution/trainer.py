"""One evolution for rule tables and line-ups. It sees only Gymnasium's vector interface."""

import functools
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from rcss_agents.evolution.genome import Genome
from rcss_agents.evolution.lineup import RankWeightedLineup
from rcss_agents.evolution.methods import DefaultMethod, PaperMethod
from rcss_agents.evolution.rule_table import RuleTablePolicy
from rcss_agents.spreading import HERE, Spread
from rcss_env import storage
from rcss_env.errors import one_of
from rcss_env.jit.records import checked_number

GENOMES: dict[str, type[Genome]] = {"strategy": RuleTablePolicy, "lineup": RankWeightedLineup}
KIND, VERSION = "evolution", 1
CURVE_COLUMNS = ("matches", "seconds", "seconds_in_env", "goals", "conceded", "best_goal_difference")
_LARGEST_BATCH = {"embedded": 512, "rcssserver": 4}


@dataclass(frozen=True)
class Settings:
    target: str = "strategy"  # or "lineup"
    method: str = "default"  # or "paper"
    seed: int = 0
    population: int = 200  # genomes that play in each generation; for the paper's method, parents and children
    games: int = 1  # matches for each
    mutation: float = 0.02  # the paper's method: the chance that a gene is replaced
    rate: float = 2.0  # the default method: how far a generation moves the leanings
    opponents: list[str] = field(default_factory=lambda: ["strong"])  # generations take turns against these
    keywords: dict[str, Any] = field(default_factory=dict)


def play(job: tuple[np.ndarray, list[int]], genome: type[Genome], keywords: dict[str, Any]) -> tuple[np.ndarray, float]:
    """One match for each genome: (scored, conceded), and the seconds spent inside the environment."""
    genes, seeds = job
    began = time.perf_counter()
    env: Any = gym.make_vec(genome.env_id, len(genes), autoreset_mode="Disabled", **keywords)
    try:
        observations, _ = env.reset(seed=seeds)
        goals, playing, outside = np.zeros((len(genes), 2), int), len(genes), 0.0
        while playing:
            paused = time.perf_counter()
            actions = genome.decide(genes, observations, keywords)
            outside += time.perf_counter() - paused
            observations, _, terminated, truncated, info = env.step(actions)
            if "goals" in info:
                goals += np.c_[info["goals"], info["conceded"]]
                playing -= (terminated | truncated).sum()
    finally:
        env.close()
    return goals, time.perf_counter() - began - outside


def play_all(
    genome: type[Genome], genes: np.ndarray, seeds: np.ndarray, keywords: dict[str, Any], spread: Spread = HERE
) -> tuple[np.ndarray, float]:
    parts = max(spread.workers, -(-len(genes) // _LARGEST_BATCH.get(keywords.get("backend", "embedded"), 1)))
    jobs = [(genes[rows], seeds[rows].tolist()) for rows in np.array_split(np.arange(len(genes)), parts) if len(rows)]
    goals, seconds = zip(*spread.map(functools.partial(play, genome=genome, keywords=keywords), jobs), strict=True)
    return np.concatenate(goals), sum(seconds) / spread.workers


class Evolution:
    """Generation n draws all its numbers from (seed, n), so a resumed run is the unbroken one."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.genome = settings, GENOMES[one_of("target", settings.target, GENOMES)]
        size = checked_number("population", settings.population, 4, 20_000, whole=True)
        checked_number("games", settings.games, 1, 1000, whole=True)
        checked_number("seed", settings.seed, 0, 2**31, whole=True)
        self.method: PaperMethod | DefaultMethod
        if one_of("method", settings.method, ("default", "paper")) == "paper":
            self.method = PaperMethod(self.genome, size, checked_number("mutation", settings.mutation, 0, 1))
        else:
            self.method = DefaultMethod(self.genome, size, checked_number("rate", settings.rate, 0, 100))
        for opponent in settings.opponents:  # so that a wrong keyword shows before anything is written
            gym.make_vec(self.genome.env_id, 1, opponent=opponent, **settings.keywords).close()
        self.state = self.method.first_state(np.random.default_rng([settings.seed]))
        self.first_best = self.method.champion(self.state)
        self.curve = np.zeros((0, len(CURVE_COLUMNS)))
        self.goal = 60  # the generations that a resumed run goes on to

    @property
    def champion(self) -> Genome:
        """Its score in the run is inflated by selection: score it again on fresh seeds."""
        return self.policy(self.method.champion(self.state))

    def policy(self, genes: np.ndarray) -> Genome:
        """With the run's keywords, and its first opponent unless that is the default."""
        keywords = {key: value for key, value in self.settings.keywords.items() if key != "backend"}
        opponent = self.settings.opponents[0]
        return self.genome(genes, **keywords, **({} if opponent == "strong" else {"opponent": opponent}))

    def step(self, spread: Spread = HERE) -> None:
        settings, number, began = self.settings, len(self.curve), time.perf_counter()
        random = np.random.default_rng([settings.seed, number, 1])
        generation, fixtures = self.method.breed(self.state, random)
        seeds = random.integers(2**32, size=(fixtures.max() + 1, settings.games))[fixtures].ravel()
        keywords = settings.keywords | {"opponent": settings.opponents[number % len(settings.opponents)]}
        played, in_env = play_all(self.genome, generation.repeat(settings.games, axis=0), seeds, keywords, spread)
        goals = played.reshape(len(generation), settings.games, 2).mean(axis=1)
        best = self.method.rank(goals)[0]
        if number == 0:
            self.first_best = generation[best]
        self.state = self.method.select(self.state, generation, goals)
        so_far = self.curve[-1, :3] if number else 0
        totals = np.add(so_far, (len(played), time.perf_counter() - began, in_env))
        self.curve = np.vstack([self.curve, [*totals, *goals.mean(axis=0), goals[best] @ [1, -1]]])

    def run(self, generations: int, checkpoint: Path | None = None, spread: Spread = HERE) -> Iterator[np.ndarray]:
        """Go on to this many generations in all, yielding each one's row of the curve once it is saved."""
        while len(self.curve) < generations:
            self.step(spread)
            if checkpoint:
                self.save(checkpoint)
            yield self.curve[-1]

    def save(self, path: storage.FilePath) -> None:
        arrays = {"state": self.state, "first_best": self.first_best, "curve": self.curve, "goal": np.array(self.goal)}
        storage.save_arrays(path, KIND, VERSION, asdict(self.settings), arrays)

    @classmethod
    def load(cls, path: storage.FilePath) -> "Evolution":
        header, arrays = storage.load_arrays(path, KIND, VERSION)
        with storage.reading(path, KIND):
            evolution = cls(Settings(**header))
            if arrays["state"].shape != evolution.state.shape or arrays["curve"].shape[1:] != (len(CURVE_COLUMNS),):
                raise ValueError("its arrays do not fit its settings")
            evolution.state, evolution.first_best, evolution.curve = (
                arrays["state"],
                arrays["first_best"],
                arrays["curve"],
            )
            evolution.goal = checked_number("goal", int(arrays.get("goal", evolution.goal)), 1, 1e15, whole=True)
            evolution.policy(evolution.first_best)
            return evolution
