"""Two ways to breed a generation. Each keeps its whole state in one array, so that a run can be resumed."""

import numpy as np

from rcss_agents.evolution.genome import Genome

Random = np.random.Generator


class PaperMethod:
    """Section 3.3: random parents, one-point crossover, mutation by replacement, and the best half kept."""

    def __init__(self, genome: type[Genome], size: int, mutation: float) -> None:
        self._genome, self._parents, self._mutation = genome, size // 2, mutation

    def _drawn(self, random: Random, count: int) -> np.ndarray:
        return random.integers(self._genome.LOW, self._genome.HIGH + 1, (count, self._genome.LENGTH))

    def first_state(self, random: Random) -> np.ndarray:
        return self._drawn(random, self._parents)

    def breed(self, parents: np.ndarray, random: Random) -> tuple[np.ndarray, np.ndarray]:
        """The generation to play, parents included, and for each a number that says which seeds it plays on."""
        children = []
        for _ in range(-(-len(parents) // 2)):
            first, second = parents[random.choice(len(parents), 2, replace=False)]
            cut = random.integers(1, len(first))
            children += [np.r_[first[:cut], second[cut:]], np.r_[second[:cut], first[cut:]]]
        born = np.array(children[: len(parents)])
        born = np.where(random.random(born.shape) < self._mutation, self._drawn(random, len(born)), born)
        return np.concatenate([parents, born]), np.arange(2 * len(parents))

    def rank(self, goals: np.ndarray) -> np.ndarray:
        """Best first: by goals scored, and only then by goals conceded."""
        return np.lexsort((goals[:, 1], -goals[:, 0]))

    def select(self, parents: np.ndarray, generation: np.ndarray, goals: np.ndarray) -> np.ndarray:
        return generation[self.rank(goals)[: len(parents)]]

    def champion(self, parents: np.ndarray) -> np.ndarray:
        return parents[0]


class DefaultMethod:
    """An evolution strategy on leanings behind the genes: a number for each value that a gene can take.

    One match says little about one genome, so no genome is kept. Children come in opposite pairs that play on
    the same seeds, with related genes changed together, and every match moves the leanings a little.
    """

    def __init__(self, genome: type[Genome], size: int, rate: float) -> None:
        self._genome, self._pairs, self._rate = genome, size // 2, rate

    def first_state(self, random: Random) -> np.ndarray:
        genome = self._genome
        return np.zeros((genome.LENGTH, 1 if genome.ORDERED else genome.HIGH - genome.LOW + 1))

    def breed(self, leanings: np.ndarray, random: Random) -> tuple[np.ndarray, np.ndarray]:
        self._changes = np.zeros((self._pairs, *leanings.shape), np.float32)
        for groups, share in self._genome.LINKAGE:
            self._changes += (
                share
                * random.standard_normal((self._pairs, groups.max() + 1, leanings.shape[1]), np.float32)[:, groups]
            )
        return self.champion(np.concatenate([leanings + self._changes, leanings - self._changes])), np.tile(
            np.arange(self._pairs), 2
        )

    def rank(self, goals: np.ndarray) -> np.ndarray:
        return np.argsort(goals @ [-1, 1], kind="stable")

    def select(self, leanings: np.ndarray, generation: np.ndarray, goals: np.ndarray) -> np.ndarray:
        ahead, behind = (goals @ [1.0, -1.0]).reshape(2, -1)
        edges = (ahead - behind) / (np.sqrt(np.mean((ahead - behind) ** 2)) + 1e-9)
        leanings = leanings + self._rate * np.einsum("p,pgv->gv", edges, self._changes) / self._pairs
        # Bounded, so that the search never stops trying the alternatives.
        if self._genome.ORDERED:
            return leanings.clip(self._genome.LOW - 0.5, self._genome.HIGH + 0.5)
        return (leanings - leanings.max(axis=1, keepdims=True)).clip(-4.0, 0.0)

    def champion(self, leanings: np.ndarray) -> np.ndarray:
        genome = self._genome
        if genome.ORDERED:
            return np.rint(leanings[..., 0]).clip(genome.LOW, genome.HIGH).astype(int)
        return leanings.argmax(axis=-1) + genome.LOW
