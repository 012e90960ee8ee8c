"""`cube remap` on small reports, whose values are worked out by hand."""

import harness
from cube_files import Cnode, Location, Metric, Region, Report, depth_first, parse, system


def metric(name, *children, formula=None, kind="PREDERIVED_EXCLUSIVE", dtype="FLOAT", init=None):
    """A metric of a spec."""
    return (f'<metric type="{kind}">' if formula else "<metric>") + (
        f"<disp_name>{name}</disp_name><uniq_name>{name}</uniq_name><dtype>{dtype}</dtype>"
        "<uom>sec</uom><url></url><descr></descr>"
        + (f"<cubepl>{formula}</cubepl>" if formula else "")
        + (f"<cubeplinit>{init}</cubeplinit>" if init else "") + "".join(children) + "</metric>\n")


def spec(*metrics):
    return f"<metrics>\n{''.join(metrics)}</metrics>\n"


def builtin_spec(openmp, *below_comp):
    busy = "metric::time(e) - metric::omp_idle_threads(e)"
    return spec(
        metric("time", metric("comp", *below_comp, formula=busy),
               metric("omp_time") if openmp else "",
               metric("omp_idle_threads", metric("omp_limited_parallelism"))),
        metric("visits", dtype="INTEGER"),
        metric("imbalance", metric("imbalance_above", metric("imbalance_above_single")),
               metric("imbalance_below", metric("imbalance_below_bypass",
                                                metric("imbalance_below_singularity")))))


LOOP = Cnode(Region("loop"))
FORK = Cnode(Region("!$omp parallel @app.c:3"), [LOOP])
SETUP = Cnode(Region("setup"))
MAIN = Cnode(Region("main"), [SETUP, FORK])


def profile(time, visits, locations, text, others=()):
    return Report([Metric("visits", visits, "UINT64"), Metric("time", time, type="INCLUSIVE"),
                   *others], [MAIN], locations, spec=text)


def hybrid(order=(0, 1, 2, 3)):
    """Two processes of two threads, with the locations' ids in that order."""
    def arranged(rows):
        return {cnode: [row[i] for i in order] for cnode, row in rows.items()}

    return profile(
        arranged({MAIN: [13, 6, 14, 0], SETUP: [2, 0, 0, 0], FORK: [8, 6, 10, 0],
                  LOOP: [7, 5, 8, 0]}),
        arranged({MAIN: [1, 0, 1, 0], SETUP: [1, 0, 0, 0], FORK: [1, 1, 1, 0], LOOP: [1, 1, 1, 0]}),
        [system(2, 2)[i] for i in order], builtin_spec(True))


def flat(text, others=()):
    """Three processes. Exclusive time: main 1 2 6, setup 0 9 0, the loop 4 2 0."""
    return profile({MAIN: [5, 13, 6], SETUP: [0, 9, 0], FORK: [4, 2, 0], LOOP: [4, 2, 0]},
                   {MAIN: [1, 1, 1], SETUP: [0, 3, 0], FORK: [1, 1, 0], LOOP: [5, 5, 0]},
                   system(3), text, others)


class RemapCase(harness.TestCase):
    def remap(self, report, *args, ranks=None, **packing):
        self.write("in.cubex", report.pack(**packing))
        self.run_command("cube", "remap", *args, "-o", "out.cubex", "in.cubex", ranks=ranks)
        return parse((self.scratch / "out.cubex").read_bytes())

    def assert_exclusive(self, report, name, **expected):
        """The rows that are not zero, by region; `fork` is the parallel region."""
        found = {"fork" if cnode.region.name[0] == "!" else cnode.region.name: row
                 for cnode, row in report.exclusive(name).items() if any(row)}
        self.assertEqual(found, expected, name)

    def assert_refused(self, report, cause, *args, ranks=None):
        self.write("in.cubex", report.pack())
        before = set(self.scratch.iterdir())
        result = self.run_command("cube", "remap", *args, "-o", "out.cubex", "in.cubex",
                                  ranks=ranks, status=1)
        self.assertIn(cause, result.stderr)
        self.assertEqual(set(self.scratch.iterdir()), before)


class Builtins(RemapCase):
    def test_idle_threads(self):
        report = self.remap(hybrid())
        self.assert_exclusive(report, "omp_limited_parallelism", fork=[0, 2, 0, 10])
        self.assert_exclusive(report, "omp_idle_threads", main=[0, 3, 0, 4], setup=[0, 2, 0, 0],
                              fork=[0, 2, 0, 10])
        self.assertEqual(report.values("time")["main",], [13, 13, 14, 14])
        self.assert_exclusive(report, "comp", main=[3, 0, 4, 0], setup=[2, 0, 0, 0],
                              fork=[1, 1, 2, 0], loop=[7, 5, 8, 0])

    def test_imbalance_with_openmp(self):
        # The means are 3.5 and 1 over the processes, and 1 and 5 over all threads.
        report = self.remap(hybrid())
        self.assert_exclusive(report, "imbalance", main=[.5, 0, .5, 0], setup=[1, 0, 1, 0],
                              fork=[0, 0, 1, 1], loop=[2, 0, 3, 5])
        self.assert_exclusive(report, "imbalance_above", main=[0, 0, .5, 0], setup=[1, 0, 0, 0],
                              fork=[0, 0, 1, 0], loop=[2, 0, 3, 0])
        self.assert_exclusive(report, "imbalance_below_bypass", fork=[0, 0, 0, 1],
                              loop=[0, 0, 0, 5])
        self.assert_exclusive(report, "imbalance_above_single")

    def test_imbalance_without_openmp(self):
        # The means are 3, 3 and 2.
        report = self.remap(flat(builtin_spec(False)))
        self.assert_exclusive(report, "imbalance_below", main=[2, 1, 0], setup=[3, 0, 3],
                              loop=[0, 0, 2])
        self.assert_exclusive(report, "imbalance_below_bypass", setup=[3, 0, 3], loop=[0, 0, 2])
        self.assert_exclusive(report, "imbalance_below_singularity", setup=[3, 0, 3])
        self.assert_exclusive(report, "imbalance_above_single", setup=[0, 6, 0])

    def test_imbalance_leaves_out_the_children_of_comp(self):
        io = metric("io", formula="(${calculation::callpath::id} > 0) * metric::time(e)")
        self.assert_exclusive(self.remap(flat(builtin_spec(False, io))), "imbalance",
                              main=[2, 1, 3])

    def test_void_processes_are_not_counted(self):
        self.write("in.cubex", profile({MAIN: [1, 3, 0]}, {MAIN: [1, 1, 0]}, system(3),
                                       builtin_spec(False)).pack().replace(b"Rank 2", b"VOID 2"))
        self.run_command("cube", "remap", "-o", "out.cubex", "in.cubex")
        report = parse((self.scratch / "out.cubex").read_bytes())
        self.assert_exclusive(report, "imbalance", main=[1, 1, 0])
        self.assert_exclusive(report, "imbalance_below_bypass")

    def test_one_location_has_no_imbalance(self):
        report = self.remap(profile({MAIN: [1]}, {MAIN: [1]}, [Location(0)], builtin_spec(False)))
        self.assertEqual([each.name for each in report.metrics], ["time", "visits"])

    def test_option_n(self):
        report = self.remap(hybrid(), "-n")
        self.assertEqual([report.total(name) for name in ("time", "omp_idle_threads", "imbalance")],
                         [33, 0, 0])

    def test_threads_of_a_process_need_not_be_neighbours(self):
        report = self.remap(hybrid((0, 2, 1, 3)), ranks=2, compress=True, order=">")
        self.assert_exclusive(report, "omp_idle_threads", main=[0, 0, 3, 4], setup=[0, 0, 2, 0],
                              fork=[0, 0, 2, 10])

    def test_remapping_twice_adds_no_idle_time(self):
        self.write("spec", builtin_spec(True))
        report = self.remap(self.remap(hybrid()), "-r", "spec")
        self.assertEqual([report.total("time"), report.total("omp_idle_threads")], [54, 21])

    def test_many_blocks(self):
        processes = 11001
        time = {MAIN: [value for rank in range(processes) for value in (rank / 7, 0, 0)]}
        report = profile(time, {MAIN: [1, 0, 0] * processes}, system(processes, 3),
                         builtin_spec(True))
        result = self.remap(report)
        self.assertEqual(result.values("time")["main",],
                         [rank / 7 for rank in range(processes) for _ in range(3)])
        self.assertAlmostEqual(result.total("imbalance"), 5500 * 5501 / 7, places=5)
        alone = (self.scratch / "out.cubex").read_bytes()
        self.remap(report, ranks=7, compress=True)
        self.assertTrue((self.scratch / "out.cubex").read_bytes() == alone)


class Formulas(RemapCase):
    def test_kinds_of_formula(self):
        report = self.remap(flat(spec(
            metric("time"),
            metric("share", formula="metric::time(e) * 18 / metric::fixed::time(i)"),
            metric("square", formula="metric::time() * metric::time()", kind="POSTDERIVED"),
            metric("up", formula="metric::visits(i) + 1", kind="PREDERIVED_INCLUSIVE"),
            metric("own", formula="metric::up(e)"),
            metric("one", formula="1", dtype="INTEGER"))), ranks=2)
        self.assert_exclusive(report, "share", main=[.75, 1.5, 4.5], setup=[0, 18, 0],
                              loop=[12, 6, 0])
        self.assertEqual(report.values("square")["main",], [25, 169, 36])
        self.assert_exclusive(report, "own", setup=[1, 4, 1], fork=[1, 1, 0], loop=[6, 6, 1])
        self.assertEqual(report.values("one")["main",], [4, 4, 4])

    def test_masked_rows_are_not_stored(self):
        report = self.remap(flat(spec(metric("time", metric(
            "setup", formula="${mask}[${calculation::callpath::id}] * metric::time(e)",
            init="{ global(mask); ${mask}[1] = 1; return 0; }")))))
        self.assertEqual({cnode.label: row for cnode, row in report.metric("setup").rows.items()},
                         {"main": [0, 9, 0], "setup": [0, 9, 0]})

    def test_the_forest(self):
        source = flat(spec(
            metric("time", metric("gone", metric("also_gone")), metric("kept", formula="0"),
                   init='{ cube::metric::set::gone("value", "VOID"); return 0; }'),
            metric("absent")), [Metric("off", val="VOID"), Metric("extra")])
        source.metric("time").children.append(Metric("part", {LOOP: [1, 1, 0]}))
        source.uncalled.append(Region("never"))
        source.attrs["Creator"] = "test"
        report = self.remap(source)
        self.assertEqual({each.name: [child.name for child in each.children]
                          for each in report.metrics},
                         {"time": ["kept", "part"], "absent": [], "visits": [], "extra": []})
        self.assertEqual({(each.type, each.cubepl) for each in depth_first(report.metrics)},
                         {("INCLUSIVE", None)})
        self.assertEqual(report.values("part")["main",], [1, 1, 0])
        self.assertEqual((report.uncalled, report.attrs, report.spec), ([], {}, None))

    def test_other_types_lose_nothing(self):
        atomic = [(2, 1.0, 3.0, 4.0, 10.0)] * 3
        report = self.remap(flat(spec(metric("time")), [
            Metric("big", {MAIN: [2**60, 0, 0], LOOP: [1, 0, 0]}, "UINT64"),
            Metric("small", {SETUP: [200, 0, 0], LOOP: [200, 0, 0]}, "UINT8"),
            Metric("least", {MAIN: [3, 4, 5], LOOP: [1, 2, 0]}, "MINDOUBLE"),
            Metric("atomic", {SETUP: atomic}, "TAU_ATOMIC")]), ranks=2, order=">")
        self.assertEqual([report.total("big"), report.total("small")], [2**60 + 1, 400])
        self.assert_exclusive(report, "least", main=[3, 4, 5], loop=[1, 2, 0])
        self.assertEqual(report.values("atomic"), {("main", "setup"): atomic})


class Refusals(RemapCase):
    def test_formulas_in_a_circle(self):
        self.assert_refused(flat(spec(metric("a", formula="metric::b(e)"),
                                      metric("b", formula="metric::a(e)"))),
                            "in.cubex: metric a depends on itself")

    def test_chain_of_formulas(self):
        chain = [metric(f"m{i}", formula=f"metric::m{i + 1}(e)") for i in range(1001)]
        self.assert_refused(flat(spec(*chain)), "longer than the limit of 1000")

    def test_formula_that_never_ends(self):
        self.assert_refused(flat(spec(metric(
            "endless", formula="{ while (metric::time(e) > 8) { ${x} = 1; }; return 1; }"))),
            "endless", ranks=2)

    def test_integers_that_do_not_fit(self):
        big = Metric("big", {MAIN: [0, 0, 2**62], LOOP: [0, 0, 2**62]}, "INT64")
        self.assert_refused(flat(spec(metric("time")), [big]), "metric big does not fit", ranks=2)

    def test_bad_spec(self):
        self.assert_refused(flat("<metrics><metric>"), "in.cubex: remapping.spec: line 1")
        self.assert_refused(flat(None), "nowhere: ", "-r", "nowhere")

    def test_input_is_not_overwritten(self):
        path = self.write("in.cubex", hybrid().pack())
        self.run_command("cube", "remap", "-o", "./in.cubex", "in.cubex", status=1)
        self.assertEqual(path.read_bytes(), hybrid().pack())

    def test_usage(self):
        self.assertIn("-o", self.run_command("cube", "remap", "in.cubex", status=2).stderr)
        self.run_command("cube", "remap", "-o", "out.cubex", status=2)


if __name__ == "__main__":
    harness.main()
