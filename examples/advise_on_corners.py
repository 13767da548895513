"""Learn which corner plan suits which kind of defence, and ask about a defence that was left out."""

import sys

from rcss_agents.corners import opponents
from rcss_agents.corners.advisor import Advisor

plans = ["short", "near-post", "edge"]
known = [opponents.defence(name, plans) for name in ("man-1", "man-2", "packed-1", "packed-2")]
advisor = Advisor(known, plans, budget=200 if "--quick" in sys.argv else 20_000).run()
for row in advisor.table():
    print(row["members"], "->", row["formation"], f"({row['verdict']})")

choice, _ = advisor.policy().predict(opponents.defence("man-3", plans).descriptor)
print("against man-3:", plans[choice])
