"""Skills: compiled functions that look at a world and give one player his command."""
