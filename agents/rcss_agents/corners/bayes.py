"""Posteriors of success rates from a Beta(2, 2) prior, and their 95% highest-density intervals."""

from typing import Any

import numpy as np
from scipy import optimize, signal, stats

PRIOR, MASS = 2, 0.95
_CELLS = 8000


def posterior(successes: float, trials: float) -> Any:
    """Updating after each corner, or once with the totals, gives this same distribution."""
    if not 0 <= successes <= trials:
        raise ValueError(f"{successes} successes in {trials} trials is impossible")
    return stats.beta(PRIOR + successes, PRIOR + trials - successes)


def hdi(successes: float, trials: float) -> tuple[float, float]:
    """The narrowest interval with 95% of the posterior."""
    belief = posterior(successes, trials)
    below = optimize.minimize_scalar(
        lambda tail: np.ptp(belief.ppf([tail, tail + MASS])), bounds=(0, 1 - MASS), options={"xatol": 1e-7}
    ).x
    low, high = belief.ppf([below, below + MASS])
    return float(low), float(high)


def difference(first: tuple[float, float], second: tuple[float, float]) -> tuple[np.ndarray, np.ndarray]:
    """Values of the first rate less the second, and the probability of each. Both are (successes, trials)."""
    beliefs = posterior(*first), posterior(*second)
    spans = [belief.ppf([1e-10, 1 - 1e-10]) for belief in beliefs]
    step = max(np.ptp(span) for span in spans) / _CELLS
    ours, theirs = (
        np.diff(belief.cdf(span[0] + step * np.arange(_CELLS + 1))) for belief, span in zip(beliefs, spans, strict=True)
    )
    return spans[0][0] - spans[1][0] + step * np.arange(1 - _CELLS, _CELLS), signal.fftconvolve(ours, theirs[::-1])


def difference_hdi(first: tuple[float, float], second: tuple[float, float]) -> tuple[float, float]:
    values, masses = difference(first, second)
    likeliest = np.argsort(-masses)
    inside = values[likeliest[: np.searchsorted(masses[likeliest].cumsum(), MASS) + 1]]
    return float(inside.min()), float(inside.max())
