"""Derived metrics in the form that Cube writes them, which is not quite XML."""

import cube_files
import harness
from cube_files import Cnode, Metric, Region, Report, system

FORMULA = b"""<cubepl rowwise=false>metric::time() &lt; 2</cubepl>
<cubeplinit>{ ${a}=b; }</cubeplinit>
<cubeplaggr cubeplaggrtype=plus>max(arg1, arg2)</cubeplaggr>
<cubeplaggr cubeplaggrtype=minus>arg1</cubeplaggr>
<cubeplaggr cubeplaggrtype=aggr>min(arg1, arg2)</cubeplaggr>
"""
PIECE = 1 << 16  # of an anchor, as the reader takes it


def report(formula=FORMULA, offset=None):
    """`offset` is where the formula starts in the anchor."""
    main = Cnode(Region("main"))
    members = Report([Metric("time", {main: [1.0, 3.0]}),
                      Metric("peak", type="PREDERIVED_EXCLUSIVE", cubepl="1")],
                     [main], system(2)).members()
    head, tail = members["anchor.xml"].split(b"<cubepl>1</cubepl>\n")
    return cube_files.tar({**members, "anchor.xml": head.ljust(offset or 0) + formula + tail})


class Formulas(harness.TestCase):
    def merged(self, *reports):
        paths = [self.write(f"{i}.cubex", each) for i, each in enumerate(reports)]
        self.run_command("cube", "merge", "-o", "out.cubex", *paths)
        return cube_files.untar((self.scratch / "out.cubex").read_bytes())["anchor.xml"]

    def test_the_stored_metrics_are_summarised(self):
        run, = self.summary(self.write("a.cubex", report()))["runs"]
        self.assertEqual(harness.region(run, "main")["metrics"]["time"]["sum"], 4)

    def test_merging_keeps_them_wherever_the_text_is_cut(self):
        for cut in range(FORMULA.index(b"metric::") + 1):
            self.assertIn(FORMULA, self.merged(report(offset=PIECE - cut)), cut)

    def test_quotes_and_capitals_are_read_too(self):
        other = FORMULA.replace(b"=plus", b'="plus" a=\'b=c>\'').replace(b"=minus", b"=MINUS ")
        self.assertIn(FORMULA, self.merged(report(other)))

    def test_stored_values_replace_the_whole_formula(self):
        main = Cnode(Region("main"))
        stored = Report([Metric("peak", {main: [1.0, 2.0]})], [main], system(2))
        self.assertNotRegex(self.merged(report(), stored.pack()), rb"<cubepl( |>|aggr)")

    def test_an_unknown_aggregation_is_named(self):
        path = self.write("a.cubex", report(FORMULA.replace(b"=minus", b"=times")))
        self.assertIn("cubeplaggrtype is not plus, minus or aggr",
                      self.run_command(path, status=1).stderr)

    def test_remapping_does_not_add_up_what_combines_otherwise(self):
        self.write("a.cubex", report(FORMULA.replace(b"${a}=b;", b"")))
        result = self.run_command("cube", "remap", "-o", "out.cubex", "a.cubex", status=1)
        self.assertIn("metric peak has a <cubeplaggr>", result.stderr)


if __name__ == "__main__":
    harness.main()
