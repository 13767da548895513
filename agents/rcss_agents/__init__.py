"""The papers' policies and their outer-loop trainers."""

from rcss_agents.neuro_dribble.policy import NeuroDribblePolicy

__all__ = ["NeuroDribblePolicy"]
