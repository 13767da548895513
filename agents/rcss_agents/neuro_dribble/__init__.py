"""Neuro-dribble (Nakashima and Shoji 2007, section 2): learn a dribble from logs, or from a live policy."""
