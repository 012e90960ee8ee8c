"""`parprofsum cube merge`."""

import csv
import math

import cube_files
import harness
from cube_files import Cnode, Location, Metric, Region, Report, system


def report(metrics, locations=None, callees=("a", "b"), **definition):
    """main and its callees; `metrics` gives rows by the name of a metric, then of a region."""
    main = Cnode(Region("main"), [Cnode(Region(name)) for name in callees])
    cnodes = {each.label: each for each in cube_files.depth_first([main])}
    return Report([Metric(name, {cnodes[label]: row for label, row in rows.items()}, **definition)
                   for name, rows in metrics.items()], [main], locations or system(1))


class Merge(harness.TestCase):
    def merge_files(self, *args, ranks=()):
        self.run_command("cube", "merge", "-o", "out.cubex", *args)
        alone = (self.scratch / "out.cubex").read_bytes()
        for count in ranks:
            self.run_command("cube", "merge", "-o", f"on {count}", *args, ranks=count)
            self.assertEqual((self.scratch / f"on {count}").read_bytes(), alone)
        return cube_files.parse(alone)

    def merge(self, *reports, options=(), ranks=()):
        paths = [self.write(f"{i}.cubex", each.pack(order="<>"[i % 2], compress=i == 1))
                 for i, each in enumerate(reports)]
        return self.merge_files(*options, *paths, ranks=ranks)

    def test_the_last_row_wins(self):
        first = report({"t": {"main": [1], "a": [2], "b": [3]}, "x": {"b": [4]}})
        last = report({"y": {"c": [5]}, "t": {"b": [30], "c": [40]}}, callees=("c", "b"))
        merged = self.merge(first, last, ranks=(2, 7))
        self.assertEqual([each.name for each in merged.metrics], ["t", "x", "y"])
        self.assertEqual([each.label for each in merged.roots[0].children], ["a", "b", "c"])
        self.assertEqual(merged.values("t"), {("main",): [1], ("main", "a"): [2],
                                              ("main", "b"): [30], ("main", "c"): [40]})
        self.assertEqual(merged.values("y"), {("main", "c"): [5]})

    def test_first_wins_takes_a_metric_whole(self):
        merged = self.merge(report({"t": {"a": [1]}, "empty": {}}),
                            report({"t": {"a": [2], "b": [3]}, "empty": {"b": [4]}}),
                            options=["--first-wins"])
        self.assertEqual(merged.values("t"), {("main", "a"): [1]})
        self.assertEqual(merged.values("empty"), {("main", "b"): [4]})

    def test_new_subtrees_move_the_rows_of_inclusive_metrics(self):
        first = report({"t": {"main": [9], "a": [2], "b": [3]}}, type="INCLUSIVE")
        last = report({"u": {}}, type="INCLUSIVE")
        deep = Cnode(Region("deep"))
        last.roots[0].children[0].children.append(deep)
        last.roots.insert(0, Cnode(Region("other")))
        last.metrics[0].rows[deep] = [7]
        merged = self.merge(first, last)
        self.assertEqual(merged.values("t"), first.values("t"))
        self.assertEqual(merged.values("u"), {("main", "a", "deep"): [7]})
        self.assertEqual([(each.label, each.id) for each in cube_files.depth_first(merged.roots)],
                         [("main", 0), ("a", 1), ("deep", 4), ("b", 2), ("other", 3)])

    def test_what_keeps_cnodes_apart(self):
        def roots():
            return [Cnode(Region("f")), Cnode(Region("f")), Cnode(Region("f", mod="x.c")),
                    Cnode(Region("f", begin=2)), Cnode(Region("f", end=2)),
                    Cnode(Region("f"), line=3), Cnode(Region("f"), [], (("numeric", "n", 1),))]

        def numbered(name, cnodes):
            rows = {each: [i] for i, each in enumerate(cnodes, 1)}
            return Report([Metric(name, rows)], cnodes, system(1))

        merged = self.merge(numbered("x", roots()), numbered("y", roots()[::-1]))
        self.assertEqual([merged.metric("y").rows[each] for each in merged.roots],
                         [[6], [7], [5], [4], [3], [2], [1]])

    def test_metrics_match_among_siblings(self):
        first, last = report({"p": {}}, dtype="FLOAT"), report({"c": {}, "p": {}}, dtype="INTEGER")
        last.metric("p").children.append(Metric("c"))
        self.assertEqual([(each.name, each.dtype, len(each.children)) for each in
                          cube_files.depth_first(self.merge(first, last).metrics)],
                         [("p", "DOUBLE", 1), ("c", "DOUBLE", 0), ("c", "INT64", 0)])

    def test_rows_of_another_kind_are_not_mixed_in(self):
        first = report({"t": {"main": [1], "a": [2]}})
        for kind in ({"type": "INCLUSIVE"}, {"dtype": "INT32"}):
            merged = self.merge(first, report({"t": {"main": [5]}}, **kind))
            self.assertEqual(merged.values("t"), {("main",): [5]})
            self.assertLessEqual(kind.items(), vars(merged.metric("t")).items())

    def test_a_system_within_another(self):
        small = report({"t": {"a": [10, 20], "b": [30, 40]}}, [Location(1, 1), Location(0, 0)])
        large = report({"t": {"a": [1, 2, 3, 4]}}, system(2, 2))
        self.assertEqual(self.merge(large, small).values("t"),
                         {("main", "a"): [20, 2, 3, 10], ("main", "b"): [40, 0, 0, 30]})
        self.assertEqual(self.merge(small, large).values("t")["main", "a"], [1, 2, 3, 4])

    def test_failures_name_the_cause_and_write_nothing(self):
        self.write("good", report({"t": {"a": [1]}}).pack())
        members = report({"t": {"a": [1], "b": [2]}}).members(compress=True)
        opaque = members["anchor.xml"].replace(b"DOUBLE", b"SCALE_FUNC")
        for content, cause, ranks in (
                (report({"t": {}}, system(1, host="far")).pack(), "bad has the node 'far'", None),
                (report({"t": {}}, [Location(0, 1)]).pack(), "which good lacks", None),
                (cube_files.tar({**members, "anchor.xml": opaque}), "SCALE_FUNC", None),
                (cube_files.tar({**members, "0.data": members["0.data"][:-1] + b"?"}),
                 "bad: 0.data: row 1", 2)):
            self.write("bad", content)
            result = self.run_command("cube", "merge", "-o", "out", "good", "bad", status=1,
                                      ranks=ranks)
            self.assertIn(cause, result.stderr)
            self.assertEqual(sorted(each.name for each in self.scratch.iterdir()), ["bad", "good"])

    def test_usage(self):
        for args in ([], ["blend"], ["merge", "in"], ["merge", "-o", "out"], ["merge", "-x"]):
            self.assertIn("--help", self.run_command("cube", *args, status=2).stderr)
        self.assertIn("merge", self.run_command("cube", "--help").stdout)

    @harness.needs_corpus
    def test_totals_are_those_of_cube_merge(self):
        for name, inputs in (
                ("mapflow-papi-merge", ["input/c01/profile.cubex", "input/c02/profile.cubex"]),
                ("btmz-scalasca-trace",
                 ["expected/trace.cubex", "expected/summary-cube433.cubex"])):
            folder = harness.CORPUS / "cube" / name
            merged = self.merge_files(*(folder / each for each in inputs), ranks=(1, 2, 7))
            metrics = cube_files.depth_first(merged.metrics)
            parents = {child: each.name for each in metrics for child in each.children}
            lines = (folder / "expected/merge.totals.tsv").read_text().splitlines()
            wanted = list(csv.reader(lines[1:], delimiter="\t"))
            shown = [each for each in metrics if not each.ghost]
            self.assertEqual([[each.name, parents.get(each, "-"), each.dtype] for each in shown],
                             [row[:3] for row in wanted])
            for metric, (*_, dtype, total) in zip(shown, wanted):
                got = Report([metric], merged.roots, merged.locations).total(metric.name)
                with self.subTest(name=name, metric=metric.name):
                    if "INT" in dtype:
                        self.assertEqual(got, int(total))
                    else:
                        self.assertTrue(math.isclose(got, float(total), rel_tol=1e-9, abs_tol=1e-8),
                                        f"{got} is not {total}")


if __name__ == "__main__":
    harness.main()
