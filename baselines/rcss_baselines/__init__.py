"""Baselines for rcss-env: fixed and trained policies, training through SB3, and evaluation."""

from rcss_baselines.evaluation import evaluate
from rcss_baselines.loading import available, load

__all__ = ["available", "evaluate", "load"]
