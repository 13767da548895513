"""The embedded simulator: rcssserver 19's world and dynamics. Metres, degrees and cycles throughout."""
