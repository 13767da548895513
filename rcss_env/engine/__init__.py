"""Runs a task on a batch of worlds: seeding, actions, time limits and threads. It holds no soccer."""
