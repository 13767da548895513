"""Evolve the ball holder's rule table, and score the champion on fresh matches. About two minutes."""

import sys

from rcss_agents.evolution.trainer import Evolution, Settings
from rcss_baselines import intervals
from rcss_baselines.matches import play_matches

generations, population, fresh = (1, 8, 4) if "--quick" in sys.argv else (20, 200, 400)

evolution = Evolution(Settings("strategy", population=population))
for matches, _, _, goals, conceded, _ in evolution.run(generations):
    print(f"after {matches:.0f} matches: {goals:.1f} to {conceded:.1f}")

results = play_matches(evolution.champion, "strong", fresh)
print("champion's goal difference:", intervals.mean(results["goals"] @ [1, -1]).plain())
