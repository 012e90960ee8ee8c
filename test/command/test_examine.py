"""Ranks examine a region each. Every finding must come back to its own run and region."""

import harness
import hpcrun_files
from papi_files import Call, layout7, write_run
from small_run import SECOND

# Fewer ranks than regions, as many, and more. From three ranks on, both runs are cut.
TEAMS = (None, 2, 3, 7)
REGIONS = range(3)


def found(run, kind):
    return {each["region"][-1]: each["ranks"] for each in run["findings"] if each["kind"] == kind}


class Examine(harness.TestCase):
    def assert_found(self, kind, expected):
        for ranks in TEAMS:
            with self.subTest(ranks=ranks):
                runs = self.summary("runs", ranks=ranks)["runs"]
                self.assertEqual([found(run, kind) for run in runs], expected)

    def test_stragglers(self):
        """The second run has fewer regions to examine than the first."""
        stragglers = [{f"r{region}": [2 * region] for region in REGIONS}, {"r1": [8], "r2": [0]}]
        for name, size, slow in zip("ab", (9, 12), stragglers):
            write_run(self.scratch / "runs" / name, {
                rank: layout7([Call(f"r{region}",
                                    (20 if slow.get(f"r{region}") == [rank] else 5) * SECOND)
                               for region in REGIONS]) for rank in range(size)})
        self.assert_found("straggler", stragglers)

    def test_every_examiner_knows_the_hosts_of_each_run(self):
        placements = {"a": lambda rank: rank % 6, "b": lambda rank: rank // 2}
        modules = {region + 1: f"/lib/r{region}" for region in REGIONS}
        for name, host_of in placements.items():
            for rank in range(12):
                nodes = [(region + 1, 20 if host_of(rank) == region else 5) for region in REGIONS]
                self.write(f"runs/{name}/app-{rank:06d}-000-{host_of(rank) + 1:08x}-100-0.hpcrun",
                           hpcrun_files.profile([hpcrun_files.CPUTIME], modules, nodes))
        self.assert_found("slow-node", [
            {f"r{region}": [region, region + 6] for region in REGIONS},
            {f"r{region}": [2 * region, 2 * region + 1] for region in REGIONS}])


if __name__ == "__main__":
    harness.main()
