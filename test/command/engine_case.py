"""What the tests of the parallel engine share."""

import json

import harness
from papi_files import Call, layout7, write_run
from small_run import SECOND

INS, CYC, FLOPS = "PAPI_TOT_INS", "PAPI_TOT_CYC", "PAPI_FP_OPS"


def profile(seconds):
    return layout7([Call("main", seconds * SECOND)])


def time_of(run, *path):
    return harness.region(run, *path)["metrics"]["time"]


def paths_of(run):
    return ["/".join(region["path"]) for region in run["regions"]]


class EngineTest(harness.TestCase):
    def write_ranks(self, folder, *ranks):
        """Rank r spends r + 1 seconds in main."""
        return write_run(self.scratch / folder, {rank: profile(rank + 1) for rank in ranks})

    def runs(self, *args, ranks=(3,), **options):
        """The runs of a summary that is the same alone and on each number of ranks."""
        result = self.assert_same_on_ranks(*args, "-f", "json", ranks=ranks, **options)
        return json.loads(result.stdout)["runs"]
