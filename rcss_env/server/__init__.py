"""The real rcssserver as a backend."""
