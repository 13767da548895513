"""The scripted team: `survey` reads the game, `holder` chooses with the ball, `shape` and `play` do the rest."""
