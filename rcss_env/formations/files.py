"""fedit2's file formats. All are called `.conf`, so the first line tells them apart."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rcss_env.formations.formation import Role
from rcss_env.sim.world import TEAM_SIZE

if TYPE_CHECKING:
    from rcss_env.formations.formation import Formation

Parsed = tuple[Any, Any, list[Role]]  # balls, spots, roles
_SHIRTS = range(1, TEAM_SIZE + 1)
_KINDS = ("G", "DF", "MF", "FW")
_DELAUNAY, _STATIC = "delaunaytriangulation", "static"
_LIBRCSC_SAMPLES = 128


def parse(text: str) -> Parsed:
    lines = [line.strip() for line in text.splitlines()]
    lines = [line for line in lines if line.strip(',;\t"') and not line.lstrip('"').startswith(("#", "//"))]
    if not lines:
        raise ValueError("it is empty")
    if lines[0].startswith("{"):
        return _parse_json(json.loads("\n".join(lines)))
    if separator := re.match(r'"?method"?\s*?([,;\t])', lines[0], re.IGNORECASE):
        rows = csv.reader(lines, delimiter=separator[1], skipinitialspace=True)
        # Where a spreadsheet separates by semicolons, its decimal mark is a comma.
        return _parse_csv([[cell.strip().replace(",", ".") for cell in row if cell.strip()] for row in rows])
    header, *rows_of_words = (re.split("#|//", line)[0].split() for line in lines)
    if header[0].lower() != "formation" or len(header) < 2:
        raise ValueError(f'it starts with {lines[0][:40]!r}, not with "Formation ...", "Method,..." or "{{"')
    if _method(header[1]) == _STATIC:
        return _parse_static(rows_of_words)
    if header[2:] not in (["2"], ["3"]):
        raise ValueError(
            f"version {header[2] if header[2:] else 1} of DelaunayTriangulation is obsolete; only 2 and 3 are read"
        )
    return _parse_text(rows_of_words)


def _method(name: str) -> str:
    if name.lower() not in (_DELAUNAY, _STATIC):
        raise ValueError(f"the kind {name[:40]} is obsolete; only DelaunayTriangulation and Static are read")
    return name.lower()


def _role(shirt: int, name: str, kind: str = "", pair: Any = 0, side: str = "", marks: Sequence[bool] = ()) -> Role:
    pair = int(pair)
    if kind.upper() not in _KINDS:  # older formats have none, and librcsc needs one
        kind = "G" if shirt == 1 else "DF" if shirt <= 5 else "MF" if shirt <= 8 else "FW"
    return Role(str(name), kind.upper(), side or ("C" if pair == 0 else "L" if pair < 0 else "R"), pair, *marks)


def _in_shirt_order(rows: Sequence[Sequence[Any]], what: str) -> list[Sequence[Any]]:
    rows = sorted(rows, key=lambda row: int(row[0]))
    if [int(row[0]) for row in rows] != list(_SHIRTS):
        raise ValueError(f"{what} has the shirts {[int(row[0]) for row in rows][:30]}, not 1 to {TEAM_SIZE}")
    return list(rows)


def _check_count(promised: str, found: int) -> None:
    if int(promised) != found:
        raise ValueError(f"it promises {promised} samples and has {found}")


def _parse_static(rows: list[list[str]]) -> Parsed:
    players = _in_shirt_order([row for row in rows if row[0].isdigit()], "it")
    spots = [(float(x), float(y)) for _, _, x, y in players]
    return [(0, 0)], [spots], [_role(int(row[0]), row[1]) for row in players]


def _parse_text(rows: list[list[str]]) -> Parsed:
    balls, promised = [], "some"
    blocks: list[list[list[str]]] = [[]]  # the roles, then each sample's players
    for row in rows:
        if row[0].lower() == "ball":
            balls.append([float(word) for word in row[1:]])
            blocks.append([])
        elif row[0].isdigit():
            blocks[-1].append(row)
        elif (tag := " ".join(row[:2]).lower()) == "begin samples":
            promised = row[-1]
        elif tag == "end samples":
            break  # constraints may follow, which librcsc no longer reads
    else:
        raise ValueError('it is cut off: "End Samples" is missing')
    _check_count(promised, len(balls))
    roles = [
        _role(int(row[0]), row[2], row[1], row[3], marks=[word.lower() != "x" for word in row[4:6]])
        if len(row) >= 6
        else _role(int(row[0]), row[1], pair=row[2])
        for row in _in_shirt_order(blocks[0], "its list of roles")
    ]
    samples = [_in_shirt_order(block, f"sample {k}") for k, block in enumerate(blocks[1:])]
    return balls, [[(float(x), float(y)) for _, x, y in sample] for sample in samples], roles


def _parse_csv(rows: list[list[str]]) -> Parsed:
    named = {row[0].lower(): row[1:] for row in rows if row}
    if _method(named["method"][0]) == _STATIC:
        table = [["0", "0", *named["position"]]]
    else:
        table = [row[1:] for row in rows if row and row[0].isdigit()]
        _check_count(named["size"][0], len(table))
    for k, row in enumerate(table):
        if len(row) != 2 + 2 * TEAM_SIZE:
            raise ValueError(f"sample {k} has {len(row)} numbers, not {2 + 2 * TEAM_SIZE}")
    points = np.array(table, float).reshape(len(table), 1 + TEAM_SIZE, 2)
    names = ("roletype", "symmetrynumber", "marker", "setplaymarker")
    columns = zip(_SHIRTS, named["rolename"], *(named.get(name, ["0"] * TEAM_SIZE) for name in names), strict=True)
    roles = [
        _role(shirt, name, kind, pair, marks=[mark != "0" for mark in marks])
        for shirt, name, kind, pair, *marks in columns
    ]
    return points[:, 0], points[:, 1:], roles


def _parse_json(document: Any) -> Parsed:
    static = _method(document["method"]) == _STATIC
    rows = _in_shirt_order([(role["number"], role) for role in document["role"]], "its list of roles")
    roles = [
        _role(int(n), role["name"], role.get("type", ""), role.get("pair", 0), role.get("side", "")) for n, role in rows
    ]
    samples = document["data"][:1] if static else document["data"]
    balls = [(0, 0) if static else (sample["ball"]["x"], sample["ball"]["y"]) for sample in samples]
    return balls, [[(sample[str(n)]["x"], sample[str(n)]["y"]) for n in _SHIRTS] for sample in samples], roles


def _samples(formation: "Formation") -> list[tuple[list[float], list[list[float]]]]:
    if len(formation.balls) > _LIBRCSC_SAMPLES:
        raise ValueError(f"librcsc reads at most {_LIBRCSC_SAMPLES} samples, and this has {len(formation.balls)}")
    return list(zip(formation.balls.tolist(), formation.spots.tolist(), strict=True))


def _as_json(formation: "Formation") -> str:
    roles = [
        {"number": shirt, "name": role.name, "type": role.kind, "side": role.side, "pair": role.pair}
        for shirt, role in zip(_SHIRTS, formation.roles, strict=True)
    ]
    data = [
        {"index": k}
        | {str(key): {"x": x, "y": y} for key, (x, y) in zip(("ball", *_SHIRTS), (ball, *spots), strict=True)}
        for k, (ball, spots) in enumerate(_samples(formation))
    ]
    return json.dumps({"version": "", "method": "DelaunayTriangulation", "role": roles, "data": data}, indent=1) + "\n"


def _as_text(formation: "Formation") -> str:
    lines = ["Formation DelaunayTriangulation 3", "Begin Roles"]
    for shirt, role in zip(_SHIRTS, formation.roles, strict=True):
        marks = f"{'marker' if role.marker else 'x'} {'setplay_marker' if role.setplay_marker else 'x'}"
        name = re.sub(r"\W", "_", role.name) or "Player"
        lines.append(f"{shirt} {role.kind} {name} {role.pair} {marks}")
    lines += ["End Roles", f"Begin Samples 2 {len(formation.balls)}"]
    for k, (ball, spots) in enumerate(_samples(formation)):
        lines.append(f"----- {k} -----")
        lines += [f"{key} {x:g} {y:g}" for key, (x, y) in zip(("Ball", *_SHIRTS), (ball, *spots), strict=True)]
    return "\n".join([*lines, "End Samples", "End", ""])


WRITERS: dict[str, Callable[["Formation"], str]] = {"json": _as_json, "text": _as_text}
