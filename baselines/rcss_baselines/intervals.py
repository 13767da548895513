"""95% intervals."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def percent(self) -> str:
        return f"{self.mean:.1%} ({self.low:.1%} to {self.high:.1%})"

    def plain(self, digits: int = 2) -> str:
        if math.isnan(self.low):
            return f"{self.mean:.{digits}f}"
        return f"{self.mean:.{digits}f} ({self.low:.{digits}f} to {self.high:.{digits}f})"


def rate(successes: int, trials: int) -> Estimate:
    """Wilson's interval, which holds near 0 and 1 too."""
    z = special.ndtri(0.975)
    centre = (successes + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return Estimate(successes / trials, max(0.0, float(centre - half)), min(1.0, float(centre + half)))


def mean(values: np.ndarray) -> Estimate:
    """Student's interval. One value has none, and gets NaN ends."""
    centre, count = float(np.mean(values)), len(values)
    half = special.stdtrit(count - 1, 0.975) * np.std(values, ddof=1) / math.sqrt(count) if count > 1 else math.nan
    return Estimate(centre, float(centre - half), float(centre + half))
