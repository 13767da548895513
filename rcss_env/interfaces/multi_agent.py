"""`pettingzoo.make("parallel", ...)`."""

from collections.abc import Iterable, Mapping
from typing import Any

import gymnasium as gym
import numpy as np
from pettingzoo import ParallelEnv

from rcss_env.engine.agents import player_names
from rcss_env.engine.engine import Snapshot
from rcss_env.engine.task import OBSERVATION_BOUND, Task
from rcss_env.interfaces.base import METADATA, Adapter
from rcss_env.registry import load_task
from rcss_env.sim.world import World

_STATE_FIELDS = ("x", "y", "vx", "vy", "facing_x", "facing_y", "stamina")


class SoccerParallelEnv(Adapter, ParallelEnv):
    """The players of `controlled` are agents for the whole episode, and the rest are scripted."""

    _takes_teams = True

    def __init__(
        self,
        task: str | type[Task],
        controlled: str | Iterable[str] | None = None,
        max_cycles: int | None = None,
        **keywords: Any,
    ) -> None:
        if controlled is None:
            controlled = "left" if "opponent" in keywords else load_task(task).default_agents
        self._open(task, 1, {"controlled": controlled, "max_episode_steps": max_cycles} | keywords)
        self.metadata = METADATA | {"name": f"rcss/{type(self.task).__name__}", "is_parallelizable": True}
        self.possible_agents = [player_names(self.task)[index] for index in self.engine.agents]
        self.agents: list[str] = []
        self.observation_spaces = {name: self.task.observation_space() for name in self.possible_agents}
        self.action_spaces = {name: self.task.action_format().space for name in self.possible_agents}
        width = 7 + len(_STATE_FIELDS) * len(player_names(self.task))
        self.state_space = gym.spaces.Box(-OBSERVATION_BOUND, OBSERVATION_BOUND, (width,), np.float32)

    def observation_space(self, agent: str) -> gym.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gym.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> tuple[dict, dict]:
        # PettingZoo's contract is that options which an environment does not know are let through.
        options = {name: value for name, value in (options or {}).items() if name in self.task.reset_options}
        observations = self.engine.reset(seed, options)
        self.agents = list(self.possible_agents)
        return self._by_agent(observations[0]), self.current_infos()

    def step(self, actions: Mapping[str, Any]) -> tuple[dict, dict, dict, dict, dict]:
        if not self.agents:
            raise gym.error.ResetNeeded("call reset() before step(), and again when an episode is over")
        if actions.keys() != self.action_spaces.keys():
            raise ValueError(f"step needs one action for each of {self.agents}, not for {list(actions)}")
        engine, names = self.engine, self.agents
        outputs = observations, rewards, outcomes = engine.new_outputs()
        engine.step(self._rows([actions[name] for name in names]), outputs)
        infos, outcome = self.current_infos(), outcomes.item()
        if outcome:
            self.agents = []
            for name, success in zip(names, self._successes[:, outcome].tolist(), strict=True):
                infos[name].update(outcome=self._outcomes[outcome], is_success=success)
        ends = dict.fromkeys(names, outcome > 0), dict.fromkeys(names, outcome < 0)
        return self._by_agent(observations[0]), self._by_agent(rewards[0].tolist()), *ends, infos

    def _rows(self, actions: list[Any]) -> np.ndarray:
        form = self.engine.format
        try:
            rows = form.rows(
                tuple(zip(*actions, strict=True)) if self.task.action_mode == "hybrid" else actions, (len(actions),)
            )
            if np.isfinite(rows).all():
                return rows
        except (ValueError, TypeError):
            pass
        for name, action in zip(self.agents, actions, strict=True):  # slowly, to name the agent at fault
            try:
                if not np.isfinite(form.rows(action, ())).all():
                    raise ValueError("the action holds NaN or infinity")
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
        raise AssertionError

    def _by_agent(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.possible_agents, values, strict=False))  # an opponent's policy may follow

    def current_infos(self) -> dict[str, dict[str, Any]]:
        if self.render_mode == "human":
            self._show()
        if not self.has_masks:
            return {name: {} for name in self.possible_agents}
        return self._by_agent({"action_mask": mask} for mask in self.engine.masks[0].astype(np.int8))

    def state(self) -> np.ndarray:
        """The whole world as the left team sees it: the ball, the mode, the time, the lead, then each player."""
        state, ball, players, params = self.engine.world(0)
        scales = (0.02, 0.02, 1, 1, 1, 1, 1 / params.stamina_max)
        each = np.stack([np.asarray(players)[name] for name in _STATE_FIELDS], axis=1) * scales
        head = (
            ball.x * 0.02,
            ball.y * 0.02,
            ball.vx,
            ball.vy,
            state.mode * 0.02,
            state.time / 6000,
            (state.left_score - state.right_score) * 0.2,
        )
        return np.concatenate([head, each.ravel()], dtype=np.float32).clip(-OBSERVATION_BOUND, OBSERVATION_BOUND)

    @property
    def world(self) -> World:
        return self._only_world()

    @property
    def reward_terms(self) -> dict[str, float]:
        return self._only_reward_terms()

    def action_masks(self) -> dict[str, np.ndarray]:
        return self._by_agent(self._masks()[0])

    def get_state(self) -> Snapshot:
        return self.engine.snapshot()

    def set_state(self, state: Snapshot) -> dict[str, np.ndarray]:
        observations = self.engine.restore(state)
        self.agents = [] if state.slots["episode"]["outcome"][0] else list(self.possible_agents)
        return self._by_agent(observations[0])

    def render(self) -> Any:
        return self._frame(0) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._close()
