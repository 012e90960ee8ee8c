"""`cube remap` on real reports, against what cube_remap2 made of them."""

import csv

import harness
from cube_files import depth_first, parse, untar

CUBE = harness.CORPUS / "cube"
HYBRID = "btmz-hybrid-badchecksum"


def table(path):
    with open(path, newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


@harness.needs_corpus
class Corpus(harness.TestCase):
    def assert_close(self, found, expected, what):
        if isinstance(found, int):
            self.assertEqual(found, int(expected), what)
        else:
            self.assertAlmostEqual(found, float(expected), msg=what,
                                   delta=1e-8 + 1e-9 * abs(float(expected)))

    def assert_totals(self, report, rows):
        metrics = depth_first(report.metrics)
        parents = {child: each.name for each in metrics for child in each.children}
        self.assertEqual([(each.name, parents.get(each, "-"), each.dtype)
                          for each in metrics if not each.ghost],
                         [(row["metric"], row["parent"], row["dtype"]) for row in rows])
        for row in rows:
            self.assert_close(report.total(row["metric"]), row["total"], row["metric"])

    def assert_cnodes(self, report, rows):
        expected = {(row["metric"], int(row["cnode"])): row["value_excl"] for row in rows}
        for metric in depth_first(report.metrics):
            if not metric.ghost and metric.type == "INCLUSIVE":
                for cnode, row in report.exclusive(metric.name).items():
                    key = metric.name, cnode.id
                    self.assert_close(sum(row), expected.pop(key, 0), key)
        self.assertEqual(expected, {})

    def check(self, name, *args, source="profile.cubex", prefix="summary", by_cnode=True):
        command = "cube", "remap", *args, "-o", "out.cubex", CUBE / name / "input" / source
        self.run_command(*command)
        written = (self.scratch / "out.cubex").read_bytes()
        report = parse(written)
        self.assert_totals(report, table(CUBE / name / "expected" / f"{prefix}.totals.tsv"))
        if by_cnode:
            self.assert_cnodes(report, table(CUBE / name / "expected" / f"{prefix}.bycnode.tsv"))
        for ranks in 2, 7:
            self.run_command(*command, ranks=ranks)
            self.assertTrue((self.scratch / "out.cubex").read_bytes() == written, f"{ranks} ranks")

    def newer_spec(self):
        members = untar((CUBE / HYBRID / "input" / "profile.cubex").read_bytes())
        return self.write("newer.spec", members["remapping.spec"])

    def test_hybrid(self):
        self.check(HYBRID)

    def test_hybrid_without_builtins(self):
        self.check(HYBRID, "-n", prefix="summary-n", by_cnode=False)

    def test_ids_out_of_order(self):
        self.check("bgtime-mpi-small")

    def test_serial(self):
        self.check("calltree-order")

    def test_sampling(self):
        self.check("cpi-mpi-sampling")

    def test_counters(self):
        self.check("mapflow-papi-merge", source="c01/profile.cubex", prefix="c01.summary",
                   by_cnode=False)

    def test_big_endian(self):
        self.check("kripke-bigendian-papi", "-r", self.newer_spec())

    def test_big_endian_hybrid(self):
        self.check("btmz-scalasca-trace", "-r", self.newer_spec())


if __name__ == "__main__":
    harness.main()
