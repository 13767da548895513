"""Earth Mover's Distance."""

import numpy as np

_PAIRS_AT_ONCE = 200  # one linear program for many pairs costs far less than one for each


def earth_movers(first: np.ndarray, second: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """(n, m): how far the average player must move to turn each row of `first` into each row of `second`.

    Rows are counts, and `ground` is a metric between their columns.
    """
    first, second = (np.atleast_2d(np.asarray(rows, float)) for rows in (first, second))
    for rows in (first, second):
        if rows.shape[1] != len(ground) or not (rows >= 0).all() or not (rows.sum(axis=1) > 0).all():
            raise ValueError(f"a descriptor needs {len(ground)} counts, none negative and not all 0")
    first, second = (rows / rows.sum(axis=1, keepdims=True) for rows in (first, second))
    surplus = (first[:, None] - second).reshape(-1, len(ground))
    costs = [_cheapest(surplus[at : at + _PAIRS_AT_ONCE], ground) for at in range(0, len(surplus), _PAIRS_AT_ONCE)]
    return np.concatenate(costs).reshape(len(first), len(second))


def _cheapest(surplus: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """Under a metric, what both have in a block stays there, so only the surplus moves."""
    from scipy import optimize, sparse

    pair, source, sink = np.nonzero((surplus > 1e-12)[:, :, None] & (surplus < -1e-12)[:, None, :])
    if not len(pair):
        return np.zeros(len(surplus))
    ends, flows = np.r_[pair * len(ground) + source, pair * len(ground) + sink], np.tile(np.arange(len(pair)), 2)
    balance = sparse.csr_array((np.ones(len(ends)), (ends, flows)), (surplus.size, len(pair)))
    solved = optimize.linprog(ground[source, sink], A_eq=balance, b_eq=np.abs(surplus).ravel())
    return np.bincount(pair, solved.x * ground[source, sink], len(surplus))
