"""Hierarchical clustering of opponents' descriptors."""

from dataclasses import dataclass

import numpy as np

from rcss_agents.corners.distance import earth_movers
from rcss_env.jit.records import checked_number

MOST_OPPONENTS = 300
_LEAST_SILHOUETTE = 0.25  # below this, a split is no real structure
_SAME = 0.2  # of the median ground distance to a neighbouring block: closer descriptors differ only by chance


@dataclass(frozen=True)
class Clusters:
    labels: np.ndarray  # from 0, in order of first appearance
    centres: np.ndarray
    reach: float  # how far from a centre an opponent can be and still belong
    tree: np.ndarray  # SciPy's linkage matrix


def cluster(descriptors: np.ndarray, ground: np.ndarray, count: int | None = None) -> Clusters:
    """Average linkage. Unless `count` is given, the cut with the best silhouette."""
    from scipy.cluster import hierarchy

    size = checked_number("the number of opponents", len(descriptors), 1, MOST_OPPONENTS, whole=True)
    distances = earth_movers(descriptors, descriptors, ground)
    neighbour = float(np.median(np.sort(ground, axis=1)[:, 1]))
    tree = hierarchy.linkage(distances[np.triu_indices(size, 1)], "average") if size > 1 else np.zeros((0, 4))
    heights = np.r_[0, tree[:, 2]]  # heights[size - k] is the last merge that leaves k clusters

    def cut(parts: int) -> np.ndarray:
        return hierarchy.cut_tree(tree, parts).ravel() if 1 < parts < size else np.arange(size) * (parts > 1)

    if count is None:
        scores = {
            k: _silhouette(distances, cut(k))
            for k in range(2, min(size, 30))
            if heights[size - k + 1] > _SAME * neighbour
        }
        count = max(scores, key=scores.__getitem__) if max(scores.values(), default=0) >= _LEAST_SILHOUETTE else 1
        count = 2 if size == 2 and heights[1] > neighbour / 2 else count  # two have no silhouette
    count = checked_number("the number of clusters", count, 1, size, whole=True)
    labels, within = cut(count), heights[size - count]
    reach = (within + heights[size - count + 1]) / 2 if count > 1 else max(2 * within, neighbour / 2)
    return Clusters(labels, np.array([descriptors[labels == k].mean(axis=0) for k in range(count)]), float(reach), tree)


def _silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    member = labels[:, None] == np.unique(labels)
    sizes, totals = member.sum(axis=0), distances @ member
    own = totals[member] / np.maximum(sizes[labels] - 1, 1)
    other = np.where(member, np.inf, totals / sizes).min(axis=1)
    return float(np.mean((sizes[labels] > 1) * (other - own) / np.maximum(np.maximum(own, other), 1e-12)))
