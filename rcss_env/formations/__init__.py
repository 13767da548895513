"""Formations: where eleven players stand for each position of the ball. fedit2's files, and our own."""
