"""Learn a dribble from game logs: python imitate_a_team.py LOGS... With no logs, it records two of our own."""

import sys
import tempfile

import rcss_baselines
from rcss_agents.neuro_dribble.finding import find_dribbles
from rcss_agents.neuro_dribble.learning import learn
from rcss_baselines.matches import play_matches

quick = "--quick" in sys.argv
logs = [word for word in sys.argv[1:] if word != "--quick"]
with tempfile.TemporaryDirectory() as folder:
    if not logs:
        play_matches("strong", "strong", games=2, record=folder)
    found = find_dribbles(logs or [folder])

lesson = learn(found.examples, effort=0.1 if quick else 1)
score = rcss_baselines.evaluate(lesson.policy, "rcss/Dribble-v0", 500, opponents=0, distance=20)
print(f"From {len(found.paths)} dribbles, the pupil carries the ball 20 m in {score.success.percent()} of runs.")

goals = play_matches(lesson.policy, "strong", games=2 if quick else 100)["goals"].mean(axis=0)
print(f"A team that dribbles so scores {goals[0]:.1f} a match against ours, and concedes {goals[1]:.1f}.")
