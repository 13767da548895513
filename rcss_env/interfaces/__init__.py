"""Adapters from the engine to the standard interfaces. They hold no soccer."""
