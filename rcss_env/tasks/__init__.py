"""The tasks. Each says how an episode starts, what a player sees, what he earns and how it ends."""
