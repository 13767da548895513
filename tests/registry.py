"""Every id, with keywords that keep its episodes short."""

import rcss_env

_SHORT = {
    "rcss/Keepaway-v0": {"time_limit": 60},
    "rcss/HalfFieldOffense-v0": {"time_limit": 60},
    "rcss/Match-v0": {"half_time": 3},
    "rcss/BallHolder-v0": {"half_time": 10},
    "rcss/Lineup-v0": {"half_time": 3},
}


def short(env_id):
    return dict(_SHORT.get(env_id, {}))


IDS = [env_id for env_id in rcss_env.TASKS if env_id.startswith("rcss/")]
MODES = [(env_id, mode) for env_id in IDS for mode in rcss_env.registry.task_of(env_id).action_modes]
TEAM_MODES = [(env_id, mode) for env_id, mode in MODES if rcss_env.registry.task_of(env_id).has_teams]
