"""Prints the machine, the measurements and the figures."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .commands import Command
from .figures import Figure
from .measure import Results


def print_machine() -> None:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    print(f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} processors,"
          f" {memory / 1e9:.0f} GB, load {os.getloadavg()[0]:.1f}")
    for program in filter(shutil.which, ("cc", "mpirun", "duckdb")):
        version = subprocess.check_output([program, "--version"], text=True).splitlines()[0]
        print(version if version.startswith(program) else f"{program} {version}")
    print(f"Python {platform.python_version()}")
    print("Wall time with a warm file cache; ratios are of medians; memory is of one process.")


def print_measurements(commands: Sequence[Command], results: Results) -> None:
    width = max(len(command.label) for command in commands)
    print(f"  {'':{width}}  runs  median s     min s     max s   peak MB")
    for command in commands:
        if command.absent:
            print(f"  {command.label:{width}}  not run: {command.absent}")
            continue
        result = results[command]
        print(f"  {command.label:{width}} {len(result.times):5} {result.seconds:9.3f}"
              f" {min(result.times):9.3f} {max(result.times):9.3f} {result.peak_mb:9.1f}")


def print_figure(figure: Figure, results: Results, with_target: bool) -> bool:
    """Returns False if the figure misses its target."""
    if any(command.absent for command in figure.commands):
        return True
    value = figure.compute(results)
    met, target = True, ""
    if with_target and figure.at_least is not None:
        met, target = value >= figure.at_least, f"at least {figure.at_least:g}"
    elif with_target and figure.at_most is not None:
        met, target = value <= figure.at_most, f"at most {figure.at_most:g}"
    verdict = f" (target {target}: {'met' if met else 'MISSED'})" if target else ""
    print(f"  {figure.commands[0].label}: {figure.wording.format(value)}{verdict}")
    return met
