"""Arbor's files, spelled as Arbor spells them."""

import json


def node(name, time, *children):
    return {"name": name, "time": time, **({"regions": list(children)} if children else {})}


def profile(rank, ranks, root):
    return json.dumps({"communicators": ranks, "efficiency": 99.5, "rank": rank, "regions": root,
                       "threads": 1, "wall time": 9.5}, indent=1, sort_keys=True)


def meter(name, units, *measurements):
    return {"name": name, "units": units, "measurements": list(measurements)}


def meters(ranks, checkpoints, *entries):
    return json.dumps({"checkpoints": checkpoints, "hosts": ["node"] * ranks, "meters": entries,
                       "num_domains": ranks}, indent=1, sort_keys=True)
