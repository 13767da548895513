"""Neuro-dribble (Nakashima and Shoji 2007, section 2): learn a team's dribble from its logs, or a policy's from play."""
