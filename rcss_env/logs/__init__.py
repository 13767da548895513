"""Game logs: reading and writing `.rcg` and `.rcl`, and replaying them in the embedded simulator."""
