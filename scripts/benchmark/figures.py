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
    idle = {command: start_up(command.ranks or 1) for command in (one, many)}

    def work(results: Results, command: Command) -> float:
        return results[command].seconds - results[idle[command]].seconds

    return Figure(f"{{:.2f}} times as fast as on {one.ranks}, MPI's start-up aside",
                  (many, one, *idle.values()),
                  lambda results: work(results, one) / work(results, many), at_least=at_least)


def cost(ours: Command, floor: Command, at_most: Optional[float] = None) -> Figure:
    return Figure(f"{{:.2f}} times the {floor.name}", (ours, floor),
                  lambda results: results[ours].seconds / results[floor].seconds, at_most=at_most)


def memory(ours: Command, at_most: float) -> Figure:
    return Figure("{:.0f} MB", (ours,), lambda results: results[ours].peak_mb, at_most=at_most)
