"""Runs commands, and measures their wall time and peak memory."""

import hashlib
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .commands import INPUT, Command

# Only permissions: MPI starts as slowly here as it does for a user.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


class Failure(Exception):
    """A command failed or gave a wrong answer, so its time means nothing."""


@dataclass
class Measurement:
    times: list[float] = field(default_factory=list)
    peak_mb: float = 0  # of the largest process in any repetition, the launcher apart
    output_digest: str = ""

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


Results = dict[Command, Measurement]


def measure(commands: Sequence[Command], workload: Path, repeat: int, peer_repeat: int) -> Results:
    """Takes the commands in turn, so that a change in the machine's load touches them all."""
    results = {command: Measurement() for command in commands if not command.absent}
    for repetition in range(max(repeat, peer_repeat)):
        for command, measurement in results.items():
            if repetition < (peer_repeat if command.is_peer else repeat):
                with tempfile.TemporaryDirectory() as scratch:
                    _run(command, workload, Path(scratch), measurement)
    _check_outputs(results)
    return results


def warm_cache(workload: Path) -> int:
    """Reads every file, and returns their total size."""
    return sum(len(path.read_bytes()) for path in workload.rglob("*") if path.is_file())


def _run(command: Command, workload: Path, scratch: Path, measurement: Measurement) -> None:
    def filled(text: str) -> str:
        return text.replace(INPUT, str(workload))

    # GNU time goes around each rank. The kernel's figure for a child of this process would start
    # from Python's own size, and that for mpirun would include mpirun.
    launcher = [] if command.ranks is None else ["mpirun", "-n", str(command.ranks)]
    argv = [*launcher, "time", "-f", "%M", "-a", "-o", "peaks", *map(filled, command.argv)]
    environment = {**MPI_SETTINGS, **os.environ,
                   **{name: filled(value) for name, value in command.environment}}

    start = time.perf_counter()
    done = subprocess.run(argv, cwd=scratch, env=environment, stdin=subprocess.DEVNULL,
                          capture_output=True)
    measurement.times.append(time.perf_counter() - start)
    if done.returncode != 0:
        raise Failure(f"{command.label} exited with status {done.returncode}:\n"
                      f"{done.stderr.decode(errors='replace')}")

    peak_kib = max(map(int, (scratch / "peaks").read_text().split()))
    measurement.peak_mb = max(measurement.peak_mb, peak_kib * 1024 / 1e6)
    measurement.output_digest = hashlib.sha256(done.stdout).hexdigest()


def _check_outputs(results: Results) -> None:
    digests: dict[str, str] = {}
    for command, measurement in results.items():
        if digests.setdefault(command.name, measurement.output_digest) != measurement.output_digest:
            raise Failure(f"{command.label} printed other bytes than on another number of ranks")
