"""The `rcss` command. Each subcommand's module loads only when it is called."""

import sys
from importlib import metadata

import cyclopts
import gymnasium as gym

_COMMANDS = {
    "train": "Train a policy, score it, and save a learning curve and a GIF.",
    "evaluate": "Score policies on fresh episodes, with 95% intervals.",
    "watch": "Show a policy at play, or save it as a video.",
    "speed": "Time every interface and feature, beside other environments.",
    "match": "Play matches between two teams.",
    "imitate": "Learn a team's dribble from its game logs.",
    "evolve": "Evolve a rule table for the ball holder, or weights that choose player types.",
    "corners": "Learn which corner formation to use against which kind of opponent.",
    "benchmark": "Play the shipped policies, and your own, on fixed evaluation seeds.",
    "verify": "Check that the embedded simulator plays a server's log as the server did.",
}

app = cyclopts.App(
    name="rcss", help="RoboCup 2D soccer for reinforcement learning.", version=metadata.version("rcss-env")
)
for _order, (_name, _summary) in enumerate(_COMMANDS.items()):
    app.command(f"rcss_baselines.cli.{_name}:{_name}", name=_name, help=_summary, sort_key=_order)


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, result_action="return_none")
    except (ValueError, TypeError, OSError, NotImplementedError, gym.error.Error) as error:
        if sys.flags.dev_mode:
            raise
        sys.exit(f"rcss: {error}")
