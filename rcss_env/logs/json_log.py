"""The JSON log of rcssserver 19: one array of small objects, read one at a time so that a cut loses little."""

import json
import operator
import re
from typing import Any

from rcss_env.logs.game import MEASURES, Game
from rcss_env.logs.text import LogState
from rcss_env.sim.world import TEAM_SIZE

_BETWEEN = re.compile(r"[\s,]*")
_FIELDS = operator.itemgetter(*MEASURES, "type", "state", "kick", "dash", "turn", "catch", "move", "tackle")
_BALL = operator.itemgetter("x", "y", "vx", "vy")


def read_json(content: bytes) -> Game:
    text, decoder, log = content.decode(errors="replace"), json.JSONDecoder(), LogState("json")
    at = text.index("[") + 1
    while not text.startswith("]", at := _BETWEEN.match(text, at).end()):  # type: ignore[union-attr]
        try:
            entry, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            if text.find('"show"', error.pos + 1) >= 0:  # more frames follow, so this is damage and no cut
                raise
            return log.whole_game(cut=True)
        for kind, body in entry.items():
            _take(log, kind, body)
    return log.whole_game(cut=False)


def _take(log: LogState, kind: str, body: Any) -> None:
    if kind == "show":
        log.frame["time"], log.frame["ball"] = body["time"], _BALL(body["ball"])
        players = log.frame["players"]
        players["status"] = 0
        for player in body["players"]:
            if player["unum"] not in range(1, TEAM_SIZE + 1):
                raise ValueError(f"cycle {body['time']} has the shirt number {player['unum']!r}")
            players[player["unum"] - 1 + TEAM_SIZE * (player["side"] == "r")] = _FIELDS(player)
        log.keep_frame()
    elif kind == "playmode":
        log.set_mode(body["mode"])
    elif kind == "team":
        log.set_teams(body["l"]["name"], body["r"]["name"], body["l"]["score"], body["r"]["score"])
    elif kind == "player_type":
        log.game.player_types.append(dict(body))
    elif kind in ("server_param", "player_param"):
        (log.game.params if kind == "server_param" else log.game.player_params).update(body)
