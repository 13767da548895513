"""A policy that is a string of whole numbers, which is all that the evolution needs to know of it."""

from typing import Any, ClassVar, Self

import numpy as np

from rcss_env.policy import Policy


class Genome(Policy):
    env_id: ClassVar[str]
    LENGTH: ClassVar[int]
    LOW: ClassVar[int]
    HIGH: ClassVar[int]
    ORDERED: ClassVar[bool]  # whether neighbouring values mean nearly the same
    # Ways to group genes that are likely to want the same change, each with its share of the search.
    LINKAGE: ClassVar[list[tuple[np.ndarray, float]]]

    def __init__(self, genes: Any, **keywords: Any) -> None:
        values = np.asarray(genes).ravel()
        if values.shape != (self.LENGTH,):
            raise ValueError(f"it needs {self.LENGTH} numbers, not {values.size}")
        wrong = ~np.isin(values, np.arange(self.LOW, self.HIGH + 1))
        if wrong.any():
            raise ValueError(
                f"number {wrong.argmax()} is {values[wrong.argmax()]}, not one of {self.LOW} to {self.HIGH}"
            )
        self.genes, self.keywords = values.astype(int), keywords

    def saved_keywords(self) -> dict[str, Any]:
        """A file has no place for objects, such as a `Team`."""
        plain = str | int | float | list | tuple | dict
        return {name: value for name, value in self.keywords.items() if isinstance(value, plain)}

    @classmethod
    def random(cls, seed: int = 0, **keywords: Any) -> Self:
        return cls(np.random.default_rng(seed).integers(cls.LOW, cls.HIGH + 1, cls.LENGTH), **keywords)

    @classmethod
    def decide(cls, genes: np.ndarray, observations: np.ndarray, keywords: dict[str, Any]) -> np.ndarray:
        """The actions of many genomes at once: row i of `genes` answers row i of `observations`."""
        raise NotImplementedError

    def act(self, observations: np.ndarray, state: Any, episode_start: Any, deterministic: bool, masks: Any) -> Any:
        return self.decide(
            np.broadcast_to(self.genes, (len(observations), self.LENGTH)), observations, self.keywords
        ), None

    def save(self, path: Any) -> None:
        raise NotImplementedError

    def plot(self, path: Any = None) -> Any:
        raise NotImplementedError
