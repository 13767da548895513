"""`pettingzoo.make("aec", ...)`.

PettingZoo's own converter takes several times as long, and hides its turns from `unwrapped`, where `set_state` and
PettingZoo's wrappers need them.
"""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np
from pettingzoo import AECEnv

from rcss_env.engine.engine import Snapshot
from rcss_env.interfaces.multi_agent import SoccerParallelEnv

_SET_BY_RESET = ("agent_selection", "_observations", "rewards", "terminations", "truncations", "infos")


class SoccerAECEnv(AECEnv):
    """Agents choose in turn, and the world moves once all have. Other attributes are the parallel environment's."""

    def __init__(self, **keywords: Any) -> None:
        self._parallel = SoccerParallelEnv(**keywords)
        self.agents: list[str] = []

    def __getattr__(self, name: str) -> Any:
        if name in _SET_BY_RESET:
            raise AttributeError(f"call reset() first: there is no {name.lstrip('_')} yet")
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._parallel, name)

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        self._begin(*self._parallel.reset(seed, options))

    def set_state(self, state: Snapshot) -> dict[str, np.ndarray]:
        """Return to the first turn of the round in which `state` was saved."""
        self._begin(self._parallel.set_state(state), self._parallel.current_infos())
        return self._observations

    def _begin(self, observations: dict[str, np.ndarray], infos: dict[str, dict[str, Any]]) -> None:
        self.agents, self._observations, self.infos = list(self._parallel.agents), observations, infos
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.agent_selection, self._actions = self.possible_agents[0], dict[str, Any]()

    def step(self, action: Any) -> None:
        self._need_agents()
        name, actions = self.agent_selection, self._actions
        if self.terminations[name] or self.truncations[name]:
            self._was_dead_step(action)
            return
        if not actions:
            self._clear_rewards()
        actions[name] = action
        if len(actions) < len(self.agents):
            self.agent_selection = self.agents[len(actions)]
            return
        self.agent_selection, self._actions = self.agents[0], {}  # after a bad action, all choose again
        self._observations, self.rewards, self.terminations, self.truncations, self.infos = self._parallel.step(actions)
        self._cumulative_rewards = dict(self.rewards)

    def _need_agents(self) -> None:
        if not self.agents:
            raise gym.error.ResetNeeded("call reset() first, and again when an episode is over")

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        if not self._parallel.engine.ready:
            raise gym.error.ResetNeeded("call reset() before agent_iter()")
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        self._need_agents()
        return super().last(observe)

    def observe(self, agent: str) -> np.ndarray:
        return self._observations[agent]

    def observation_space(self, agent: str) -> gym.Space:
        return self._parallel.observation_space(agent)

    def action_space(self, agent: str) -> gym.Space:
        return self._parallel.action_space(agent)

    def state(self) -> np.ndarray:
        return self._parallel.state()

    def render(self) -> Any:
        return self._parallel.render()

    def close(self) -> None:
        self._parallel.close()
