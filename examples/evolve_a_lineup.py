"""Evolve weights that choose player types, and let them pick from the pool of a server's seed."""

import sys

import rcss_env
from rcss_agents.evolution.trainer import Evolution, Settings

generations, population = (1, 8) if "--quick" in sys.argv else (15, 200)

evolution = Evolution(Settings("lineup", population=population))
for matches, _, _, goals, conceded, _ in evolution.run(generations):
    print(f"after {matches:.0f} matches: {goals:.1f} to {conceded:.1f}")

# A game from rcss_env.read_game can stand in place of the pool.
print("shirt: type", evolution.champion.choose(rcss_env.player_types(seed=2027)))
