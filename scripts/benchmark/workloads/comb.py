"""Comb's files in the form that combine_output.lua can merge: `sum` timers, named Comb_RANK."""

import random

from . import Files, slowdown

POLICIES = ["seq", "omp", "cuda", "raja"]
PHASES = ["pre-comm", "post-recv", "post-send", "wait-recv", "wait-send", "post-comm"]
CYCLES = 100


def generate(ranks: int, rng: random.Random) -> Files:
    for rank in range(ranks):
        header = (f"Started rank {rank} of {ranks}\nNode node{rank // 64:04d}\n"
                  f"Do mock communication\nCart coords {rank % 16:9d} {rank // 16:8d} {0:8d}\n"
                  f"Num cycles {CYCLES:10d}\nNum vars {3:12d}\n")
        tests = (_test(policy, slowdown(rank, ranks), rng) for policy in POLICIES)
        yield f"Comb_{rank}", (header + "".join(tests)).encode()


def _test(policy: str, slow: float, rng: random.Random) -> str:
    phases = {name: rng.uniform(0.09, 0.11) * (slow if name == "pre-comm" else 1.0)
              for name in PHASES}
    once = {"start-up": rng.uniform(0.001, 0.002), "test-comm": rng.uniform(0.1, 0.2),
            "bench-comm": sum(phases.values()) * 1.02}
    return "".join([
        f"Starting test Mesh {policy} Host Buffers seq Host seq Host\n",
        *(f"{name}: num {CYCLES} sum {total:.9f} s min {total / CYCLES * 0.9:.9f} s "
          f"max {total / CYCLES * 1.2:.9f} s\n" for name, total in phases.items()),
        *(f"{name}: num 1 sum {total:.9f} s min {total:.9f} s max {total:.9f} s\n"
          for name, total in once.items())])
