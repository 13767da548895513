"""The scripted team: `survey` reads the game, `holder` chooses with the ball, `play`, `shape` and `goalie` move."""
