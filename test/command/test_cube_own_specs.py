"""Our own remapping specs on real reports, against what Score-P's and Scalasca's specs give."""

import csv

import harness
from cube_files import depth_first, parse, tar, untar

CUBE = harness.CORPUS / "cube"
MPI = {"time", "execution", "comp", "overhead", "visits", "imbalance", "mpi", "mpi_management",
       "mpi_synchronization", "mpi_point2point", "mpi_collective", "mpi_io", "bytes_p2p"}
HYBRID = MPI | {"omp_time", "omp_ibarrier", "omp_critical", "omp_idle_threads"}
WAITS = {"mpi_latesender", "mpi_latereceiver", "mpi_barrier_wait", "mpi_wait_nxn",
         "omp_management", "omp_ibarrier_wait", "delay", "performance_impact"}
# Score-P 9.4's spec counts the bytes of a completed receive both in bytes_p2p and in bytes_other.
COUNTED_TWICE = {"bytes", "bytes_other", "bytes_received_other"}


@harness.needs_corpus
class OwnSpecs(harness.TestCase):
    def check(self, name, needed, source="profile.cubex", prefix="summary", differing=()):
        """Every metric that both results have agrees, and those include the needed ones."""
        members = untar((CUBE / name / "input" / source).read_bytes())
        members.pop("remapping.spec", None)
        self.run_command("cube", "remap", "-o", "out.cubex", self.write("in.cubex", tar(members)))
        report = parse((self.scratch / "out.cubex").read_bytes())
        with open(CUBE / name / "expected" / f"{prefix}.totals.tsv", newline="") as stream:
            expected = {row["metric"]: float(row["total"])
                        for row in csv.DictReader(stream, delimiter="\t")}
        shared = {metric.name for metric in depth_first(report.metrics)} & expected.keys()
        self.assertEqual(needed - shared, set())
        for metric in sorted(shared.difference(differing)):
            with self.subTest(metric):
                self.assertAlmostEqual(report.total(metric), expected[metric],
                                       delta=1e-8 + 1e-9 * expected[metric])
        return report

    def test_mpi_profile(self):
        report = self.check("kripke-bigendian-papi", MPI, differing=COUNTED_TWICE)
        self.assertEqual(report.total("bytes"), 2 * 1770240000)

    def test_hybrid_profile(self):
        report = self.check("btmz-scalasca-trace", HYBRID, differing=COUNTED_TWICE)
        self.assertEqual(report.total("bytes"), 2 * (744343200 + 704))

    def test_trace(self):
        # Scalasca 2.6's spec replaces this stored metric by the sum of two that the file lacks.
        self.check("btmz-scalasca-trace", HYBRID | WAITS, "scout.cubex", "trace",
                   differing={"mpi_wait_propagating"})

    def test_newer_profiles_without_their_spec(self):
        self.check("cpi-mpi-sampling", MPI)
        self.check("mapflow-papi-merge", MPI, "c01/profile.cubex", "c01.summary")


if __name__ == "__main__":
    harness.main()
