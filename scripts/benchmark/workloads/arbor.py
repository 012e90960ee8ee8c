"""Arbor's per-rank profiles: `total`, three phases and eight leaves, with times of full length."""

import json
import random

from . import Files, slowdown

PHASES = {
    "stepping": ["current", "events", "solve", "state"],
    "communication": ["exchange", "enqueue"],
    "setup": ["cells", "connections"],
}


def generate(ranks: int, rng: random.Random) -> Files:
    for rank in range(ranks):
        phases = []
        total = 0.001
        for phase, names in PHASES.items():
            times = {name: rng.uniform(0.9, 1.1) for name in names}
            if "solve" in times:
                times["solve"] *= slowdown(rank, ranks)
            inclusive = sum(times.values()) + rng.uniform(0, 0.01)
            total += inclusive
            leaves = [{"name": name, "time": time} for name, time in times.items()]
            phases.append({"name": phase, "regions": leaves, "time": inclusive})
        profile = {"communicators": ranks, "efficiency": 100, "rank": rank,
                   "regions": {"name": "total", "regions": phases, "time": total},
                   "threads": 1, "wall time": 9.0}
        yield f"profile_{rank}.json", json.dumps(profile, indent=1).encode()
