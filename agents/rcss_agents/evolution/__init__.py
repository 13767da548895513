"""Evolved rule tables and line-ups (Nakashima and Shoji 2007, sections 3 and 4)."""
