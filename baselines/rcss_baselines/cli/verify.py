"""rcss verify"""

import sys
from dataclasses import asdict
from pathlib import Path

from rcss_baselines.cli import common
from rcss_env.logs import verification
from rcss_env.logs.reading import read_game


def verify(log: Path, *, as_json: common.Json = False) -> None:
    """Replay a server's log in the embedded simulator, frame by frame. Exits with 1 below the targets.

    Args:
        log: An .rcg, with its .rcl beside it.
    """
    verdict = verification.verify(read_game(log))
    if as_json:
        common.print_json(asdict(verdict))
    else:
        _print(log, verdict)
    if verdict.failures:
        sys.exit(1)


def _print(log: Path, verdict: verification.Verdict) -> None:
    tallies = {**verdict.kinds, "all": verdict.overall, "all with a collision": verdict.collisions}
    header = (
        "kind",
        "object-cycles",
        "within 1 mm, 0.1 deg",
        "rounding",
        "noise" if verdict.noisy else "random draw",
        "wrong",
        "agree",
    )
    rows = [
        (kind, *(f"{count:,}" for count in asdict(tally).values()), f"{tally.agreement:.3%}")
        for kind, tally in tallies.items()
    ]
    common.print_table(str(log), header, rows)
    print(
        "rounding: the log's last digit decides, as when bodies all but touch.\n"
        f"{header[4]}: our own draws spread that far. {verdict.draws:,} tackles and catches took the log's luck.\n"
    )
    if verdict.noise:
        checks = [(c["noise"], f"{c['count']:,}", f"{c['gap']:.4f}", f"{c['limit']:.4f}") for c in verdict.noise]
        common.print_table(
            "The server's noise against ours", ("noise", "count", "largest gap between distributions", "limit"), checks
        )
    for title, entries in (("Worst", verdict.worst), ("Disputed play modes", verdict.disputed[:10])):
        if entries:
            cells = [
                [f"{cell:.4g}" if isinstance(cell, float) else cell for cell in entry.values()] for entry in entries
            ]
            common.print_table(title, list(entries[0]), cells)
    if verdict.mode_changes:
        agreed = verdict.mode_changes - len(verdict.disputed)
        print(f"Referee: {agreed} of {verdict.mode_changes} play-mode changes agree in kind and cycle.", end=" ")
        print(f"Rounding or noise decides {verdict.close_calls} of them.")
    print("FAILED: " + "; ".join(verdict.failures) if verdict.failures else "Passed.")
