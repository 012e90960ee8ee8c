"""The figures that a case reports, each with its target if it has one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Optional

from .commands import Command, start_up
from .measure import Results


@dataclass(frozen=True)
class Figure:
    """A number computed from the measurements of `commands`, of which the first is ours."""

    wording: str  # with a replacement field for the value
    commands: tuple[Command, ...]
    compute: Callable[[Results], float]
    at_least: Optional[float] = None
    at_most: Optional[float] = None


def speedup(ours: Command, peer: Command, at_least: Optional[float] = None) -> Figure:
    return Figure(f"{{:.1f}} times as fast as {peer.label}", (ours, peer),
                  lambda results: results[peer].seconds / results[ours].seconds, at_least=at_least)


def scaling(one: Command, many: Command, at_least: Optional[float] = None) -> Figure:
    """Of one command on two numbers of ranks, with MPI's start-up taken off both."""
    return Figure(f"{{:.2f}} times as fast as on {one.ranks}, MPI's start-up aside",
                  (many, one, *_idle(one), *_idle(many)),
                  lambda results: _work(results, one) / _work(results, many), at_least=at_least)


def cost(ours: Command, floor: Command, at_most: Optional[float] = None) -> Figure:
    return Figure(f"{{:.2f}} times the {floor.name}", (ours, floor),
                  lambda results: results[ours].seconds / results[floor].seconds, at_most=at_most)


def cost_per_byte(ours: Command, other: Command, at_most: float) -> Figure:
    def pace(results: Results, command: Command) -> float:
        return results[command].seconds / results[command].input_mb

    return Figure(f"{{:.2f}} times the cost per byte of the {other.name}", (ours, other),
                  lambda results: pace(results, ours) / pace(results, other), at_most=at_most)


def throughput(ours: Command, at_least: Optional[float] = None) -> Figure:
    ranks = ours.ranks or 1
    wording = "{:.0f} MB/s" + (" a rank, MPI's start-up aside" if ours.ranks else "")
    return Figure(wording, (ours, *_idle(ours)),
                  lambda results: results[ours].input_mb / _work(results, ours) / ranks,
                  at_least=at_least)


def memory(ours: Command, at_most: float) -> Figure:
    return Figure("{:.0f} MB", (ours,), lambda results: results[ours].peak_mb, at_most=at_most)


def memory_against(ours: Command, other: Command, at_most: float) -> Figure:
    return Figure(f"{{:.2f}} times the memory of the {other.name}", (ours, other),
                  lambda results: results[ours].peak_mb / results[other].peak_mb, at_most=at_most)


def root_memory(ours: Command, at_most: float) -> Figure:
    def ratio(results: Results) -> float:
        peaks = results[ours].peaks_mb
        return peaks[0] / min(peak for rank, peak in peaks.items() if rank != 0)

    return Figure("rank 0 has {:.2f} times the memory of the smallest other", (ours,), ratio,
                  at_most=at_most)


def _idle(command: Command) -> list[Command]:
    return [start_up(command.ranks)] if command.ranks else []


def _work(results: Results, command: Command) -> float:
    """The command's time, less MPI's start-up."""
    return results[command].seconds - sum(results[idle].seconds for idle in _idle(command))
