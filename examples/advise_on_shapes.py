"""The corner advisor in another situation: which shape wins a short match against which kind of shape?

Two things are replaced. The descriptor counts players in five bands of the pitch, and success is a win.
"""

import sys

import gymnasium as gym
import numpy as np

from rcss_agents.corners.advisor import Advisor
from rcss_agents.corners.opponents import Opponent
from rcss_agents.corners.playing import Arena
from rcss_env import Formation

OURS, THEIRS = ["4-3-3", "3-5-2"], ["4-3-3", "4-4-2", "4-2-3-1", "3-5-2"]
EDGES = np.array([-55, -25, -12, -2, 10, 25])
MIDDLES = (EDGES[1:] + EDGES[:-1]) / 2


class ChooseShape(gym.Env):
    observation_space, action_space = gym.spaces.Discrete(1), gym.spaces.Discrete(len(OURS))

    def __init__(self, against):
        self.against = against

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        teams = {"team": f"strong:{OURS[action]}", "opponent": f"strong:{self.against}"}
        match = gym.make("rcss/Match-v0", half_time=100, hands_off=True, **teams)
        match.reset(seed=int(self.np_random.integers(2**31)))
        return 0, float(match.step(0)[4]["is_success"]), True, False, {}


gym.register("ChooseShape-v0", ChooseShape)
opponents = [
    Opponent(
        name,
        np.histogram(Formation.load(name).positions((0, 0))[:, 0], EDGES)[0],
        Arena("ChooseShape-v0", {"against": name}),
    )
    for name in THEIRS
]
budget = 8 if "--quick" in sys.argv else 600
for row in Advisor(opponents, OURS, ground=abs(MIDDLES[:, None] - MIDDLES), budget=budget).run().table():
    print(row["members"], "->", row["formation"], f"({row['verdict']})")
