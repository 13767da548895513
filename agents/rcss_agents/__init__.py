"""The papers' policies and their outer-loop trainers."""
