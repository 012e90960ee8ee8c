"""The table of benchmarks. A case is a workload and its figures, which name what is timed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Optional

from .commands import INPUT, Command, duckdb, numpy_peer, original, parprofsum, read_floor
from .figures import Figure, cost, memory, scaling, speedup
from .profstats import PROFSTATS
from .workloads import Workload, arbor, comb, cube, hpctoolkit, papi


@dataclass(frozen=True)
class Case:
    name: str
    title: str
    workload: Workload
    figures: Sequence[Figure]

    @property
    def commands(self) -> list[Command]:
        named = (command for figure in self.figures for command in figure.commands)
        return sorted(dict.fromkeys(named), key=lambda command: command.is_peer)


ALONE = parprofsum()
FLOORS = [cost(parprofsum(ranks=ranks), read_floor(ranks)) for ranks in (None, 1, 2)]

PAPI = Workload("papi", papi.generate, files=100_000)
PAPI_SCRIPT = original("papi_hl_output_writer.py", "--source")
PAPI_DUCKDB = duckdb("duckdb-peer.sql")
PAPI_PEERS = [speedup(ALONE, PAPI_SCRIPT), speedup(ALONE, PAPI_DUCKDB)]

# The script takes files, not their directory.
COMB_SCRIPT = original("combine_output.lua", interpreter="lua5.3")
COMB_SCRIPT = replace(COMB_SCRIPT, argv=("sh", "-c", 'cd "$2" && exec "$0" "$1" Comb_[0-9]*',
                                         *COMB_SCRIPT.argv))

CUBE = Workload("cube", cube.generate, files=50_000)
REMAP = parprofsum("cube", "remap", "-o", "summary.cubex")
REMAP = replace(REMAP, argv=(*REMAP.argv[:-1], f"{INPUT}/profile.cubex"))


def on_folder(name: str, folder: str, ranks: Optional[int] = None) -> Command:
    return Command(name, (ALONE.argv[0], f"{INPUT}/{folder}"), ranks)


CASES = [
    Case("papi", "PAPI, many small files of one shape", PAPI, [
        cost(ALONE, read_floor()),
        cost(parprofsum(ranks=1), read_floor(1)),
        cost(parprofsum(ranks=2), read_floor(2), at_most=2.5),
        speedup(ALONE, PAPI_SCRIPT, at_least=15),
        speedup(ALONE, PAPI_DUCKDB, at_least=8),
        speedup(parprofsum("papi-hl-output-writer", "--source"), PAPI_SCRIPT),
        memory(ALONE, at_most=150),
        *(cost(parprofsum("-o", "report.html", ranks=ranks),
               parprofsum("--no-findings", ranks=ranks), at_most=1.25) for ranks in (None, 2)),
    ]),
    Case("papi-ragged", "PAPI, with threads, calls and regions that differ by rank",
         Workload("papi-ragged", partial(papi.generate, ragged=True), files=20_000),
         FLOORS + PAPI_PEERS),
    Case("papi-large", "PAPI, a few files of 20,000 calls",
         Workload("papi-large", partial(papi.generate, calls=20_000), files=16),
         FLOORS + PAPI_PEERS),
    Case("campaign", "PAPI, runs of 16 files against as many files in one run",
         Workload("campaign", papi.generate_campaign, files=80_000), [
             cost(on_folder("campaign", "many", ranks), on_folder("single run", "one", ranks),
                  at_most=3) for ranks in (None, 2)
         ]),
    Case("arbor", "Arbor, a small tree for each rank",
         Workload("arbor", arbor.generate, files=20_000), [
             *FLOORS,
             speedup(ALONE, PROFSTATS, at_least=5),
             speedup(parprofsum("profstats"), PROFSTATS, at_least=5),
         ]),
    Case("hpctoolkit", "HPCToolkit, a log and two profiles for each rank",
         Workload("hpctoolkit", hpctoolkit.generate, files=20_000), [
             cost(ALONE, read_floor(), at_most=2.5),
             speedup(parprofsum("hpcsummary"), original("hpcsummary", interpreter="python2.7"),
                     at_least=5),
         ]),
    Case("comb", "Comb, four tests of nine timers", Workload("comb", comb.generate, files=20_000), [
        cost(ALONE, read_floor()),
        speedup(parprofsum("combine-output"), COMB_SCRIPT, at_least=10),
        speedup(ALONE, COMB_SCRIPT),
    ]),
    Case("cube", "CUBE, one report of 307 call paths and four metrics",
         CUBE, [
             speedup(ALONE, numpy_peer("cube_peer.py"), at_least=3),
             scaling(parprofsum(ranks=1), parprofsum(ranks=2), at_least=1.5),
             memory(ALONE, at_most=150),
             memory(parprofsum(ranks=2), at_most=150),
         ]),
    Case("cube-remap", "CUBE, remapping that report with the built-in metrics", CUBE, [
        scaling(replace(REMAP, ranks=1), replace(REMAP, ranks=2), at_least=1.5),
        memory(replace(REMAP, ranks=1), at_most=300),
        memory(replace(REMAP, ranks=2), at_most=300),
    ]),
]
