"""The papers' policies and their outer-loop trainers."""

from rcss_agents.corners.policy import CornerAdvisorPolicy
from rcss_agents.evolution.lineup import RankWeightedLineup
from rcss_agents.evolution.rule_table import RuleTablePolicy
from rcss_agents.neuro_dribble.policy import NeuroDribblePolicy

__all__ = ["CornerAdvisorPolicy", "NeuroDribblePolicy", "RankWeightedLineup", "RuleTablePolicy"]
