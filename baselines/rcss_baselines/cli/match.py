"""rcss match"""

import re
import tempfile
import time
from pathlib import Path

import numpy as np

from rcss_agents.spreading import spreading
from rcss_baselines import intervals, matches
from rcss_baselines.cli import common
from rcss_env.team.spec import outside_command


def match(
    first: str = "strong",
    second: str = "strong",
    *,
    games: int = 100,
    seed: int = 0,
    backend: str | None = None,
    change_ends: bool = True,
    logs: Path | None = None,
    video: Path | None = None,
    ray: common.Ray = None,
    keywords: common.Keywords = None,
    as_json: common.Json = False,
) -> None:
    """Play matches between two teams, and print results with 95% intervals.

    Args:
        first: weak, medium, strong, or strong:4-4-2; a Match policy, rule table or neuro-dribble; or a start script.
        second: The same.
        backend: embedded or rcssserver; by default the latter only for an outside team.
        change_ends: Play half of the games with the first team on the right.
        logs: A folder for each match's .rcg and .rcl, in which the teams have the names given here.
        video: An .mp4 or .gif of the first match; on the real server, of one more.
        games: How many matches.
        seed: Picks the matches.
    """
    teams = matches.contestant(first), matches.contestant(second)
    backend = backend or ("rcssserver" if any(map(outside_command, teams)) else "embedded")
    settings = {"team_names": _log_names(first, second), "backend": backend} | common.assignments(keywords)
    for name in settings.keys() & {"team", "opponent", "record", "hands_off", "controlled"}:
        raise ValueError(f"rcss match sets {name} itself, from its teams and options")
    if video:
        from rcss_env.render.video import video_suffix

        video_suffix(video)
        common.refuse_to_overwrite(video)
    began, parts = time.perf_counter(), []
    with spreading(ray) as spread, common.progress_bar() as bar:
        task = bar.add_task("matches", total=games)
        for part in matches.batches(
            *teams, games, seed, change_ends, spread, record=logs and logs.absolute(), **settings
        ):
            parts.append(part)
            bar.advance(task, len(part["goals"]))
    results, seconds = matches.joined(parts), time.perf_counter() - began
    _report(first, second, results, seconds, as_json)
    if video:
        _film(teams, seed, video, settings)


def _log_names(*teams: str) -> list[str]:
    names = [re.sub(r"[^A-Za-z0-9+-]+", "-", Path(team).stem)[:13] or "team" for team in teams]
    return names if names[0] != names[1] else [f"{name}-{k}" for k, name in enumerate(names, 1)]


def _report(first: str, second: str, results: matches.Results, seconds: float, as_json: bool) -> None:
    lead, games = results["goals"] @ [1, -1], len(results["goals"])
    shares = {
        name: intervals.rate(int((np.sign(lead) == sign).sum()), games)
        for name, sign in (("wins", 1), ("draws", 0), ("losses", -1))
    }
    means = {name: [intervals.mean(column) for column in counts.T] for name, counts in results.items()}
    if as_json:
        common.print_json(
            {
                "teams": [first, second],
                "games": games,
                "seconds": seconds,
                "scores": results["goals"].tolist(),
                **{name: share._asdict() for name, share in shares.items()},
                "goal_difference": intervals.mean(lead)._asdict(),
                "statistics": {name: [one._asdict() for one in pair] for name, pair in means.items()},
            }
        )
        return
    rows = [(name.replace("_", " "), *(one.plain() for one in pair)) for name, pair in means.items()]
    common.print_table(
        f"{games:,} match{'es' * (games != 1)} in {seconds:.1f} s; means a match, with 95% intervals",
        ("", first, second),
        rows,
    )
    print(f"{first}: " + ", ".join(f"{name} {share.percent()}" for name, share in shares.items()))
    print(f"goal difference {intervals.mean(lead).plain()}")


def _film(teams: tuple, seed: int, video: Path, settings: dict) -> None:
    from rcss_env.logs.reading import read_game
    from rcss_env.render.video import log_frames, save_video

    with tempfile.TemporaryDirectory() as folder:
        matches.play_matches(teams[0], teams[1], 1, seed, record=folder, **settings)
        save_video(video, log_frames(read_game(next(Path(folder).glob("*.rcg")), commands=False)), fps=30)
    common.note(f"Saved {video}")
