"""`parprofsum square`."""

import os
import shutil
import signal
import subprocess
import sys

import harness
from cube_files import Cnode, Metric, Region, Report, depth_first, parse, system

CUBE = harness.CORPUS / "cube"
REMAP_PROFILE = "INFO: Post-processing runtime summarization report...\n"
REMAP_TRACE = "INFO: Post-processing trace analysis report...\n"
MERGE = "INFO: Merging trace and HWC summary analysis reports...\n"
COUNTERS = "SCOREP_METRIC_PAPI='PAPI_TOT_INS'\nSCOREP_METRIC_PAPI_SEP=','\n"


def report(seconds=1.0, extra="PAPI_TOT_INS", leaf="MPI_Recv", locations=system(2)):
    """Each location spends `seconds` in each of two cnodes, and has 0.5 of `extra` in the leaf."""
    callee = Cnode(Region(leaf, paradigm="mpi" if "MPI" in leaf else "pthread", role="point2point"))
    main = Cnode(Region("main"), [callee])
    count = len(locations)
    return Report([Metric("visits", {main: [1] * count, callee: [2] * count}, "UINT64"),
                   Metric("time", {main: [2 * seconds] * count, callee: [seconds] * count},
                          type="INCLUSIVE"),
                   Metric(extra, {callee: [0.5] * count})], [main], locations)


class SquareCase(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.bin = self.scratch / "bin"
        self.bin.mkdir()

    def square(self, *args, **options):
        """Alone, only a mock can be found on the PATH. Launched runs pass -s, or have a mock."""
        path = f"{self.bin}:{os.environ['PATH']}" if options.get("ranks") else self.bin
        return self.run_command("square", *args, env={"PATH": path}, **options)

    def viewer(self, status=0):
        self.write("bin/cube", f"#!{sys.executable}\nimport sys\n"
                               f"print('cube', sys.argv[1:])\nsys.exit({status})\n").chmod(0o755)

    def experiment(self, name="exp", config=COUNTERS):
        self.write(f"{name}/profile.cubex", report().pack())
        self.write(f"{name}/scout.cubex", report(3.0, "mpi_latesender").pack())
        self.write(f"{name}/scorep.cfg", config)
        self.write(f"{name}/trace.stat", "statistics\n")
        return self.scratch / name

    def read(self, name):
        return parse((self.scratch / name).read_bytes())

    def files(self, name="exp"):
        return {path.name: path.read_bytes() for path in (self.scratch / name).iterdir()}


class Flow(SquareCase):
    def test_a_whole_experiment_with_blanks_and_shell_words_in_its_path(self):
        name = "my exp; $(touch x)"
        folder = self.experiment(name)
        self.viewer()
        shown = f"./{name}/trace+HWC.cubex"
        self.assertEqual(self.square(name + "/").stdout, REMAP_PROFILE + REMAP_TRACE + MERGE
                         + f"INFO: Displaying {shown}...\ncube {[shown]}\n")
        self.assertEqual(set(self.files(name)), {
            "profile.cubex", "scout.cubex", "scorep.cfg", "trace.stat", "summary.cubex",
            "trace.cubex", "trace+HWC.cubex", "trace+HWC.stat"})
        self.assertEqual(os.readlink(folder / "trace+HWC.stat"), "trace.stat")
        self.assertFalse((self.scratch / "x").exists())

    def test_only_what_is_stale_or_forced_is_made_again(self):
        folder = self.experiment()

        def steps(*args):
            return self.square("-s", *args, "exp").stdout.split("parprofsum cube score")[0]

        self.assertEqual(steps(), REMAP_PROFILE + REMAP_TRACE + MERGE)
        self.assertEqual(steps(), "")
        self.assertEqual(steps("-F"), REMAP_PROFILE + REMAP_TRACE + MERGE)
        for name, expected in [("trace", REMAP_TRACE), ("summary", REMAP_PROFILE),
                               ("trace+HWC", "")]:
            os.utime(folder / f"{name}.cubex", (1, 1))
            self.assertEqual(steps(), expected + MERGE)

    def test_the_same_files_and_words_on_any_number_of_ranks(self):
        self.viewer()
        results = []
        for ranks in (None, 2, 7):
            folder = self.experiment()
            results.append((self.square("-c", "full", "exp", ranks=ranks).stdout, self.files()))
            shutil.rmtree(folder)
        self.assertEqual(results[1:], results[:1] * 2)

    def test_checks(self):
        self.experiment()
        quick = self.square("-s", "-c", "quick", "exp").stdout
        self.assertIn("INFO: Checking runtime summarization report...\nName not empty", quick)
        self.assertIn("INFO: Checking trace analysis report...\n", quick)
        self.assertNotIn(b"No negative", self.files()["summary.check"])
        self.square("-s", "-c", "full", "exp")
        self.assertIn(b"No negative", self.files()["summary.check"])
        self.assertIn(b"No negative", self.files()["trace.check"])

    def test_a_check_that_finds_damage_sets_the_status(self):
        self.write("exp/profile.cubex", report(-1.0).pack())
        self.square("-s", "-c", "full", "exp", status=3)
        self.assertIn("scorep.score", self.files())

    def test_scores(self):
        self.experiment()
        self.write("my filters/a b", "SCOREP_REGION_NAMES_BEGIN EXCLUDE main\n")
        for args, name in [((), "scorep.score"), (("-f", "my filters/a b"), "scorep.score_a b")]:
            self.assertIn(f"INFO: Score report written to ./exp/{name}\n",
                          self.square("-s", *args, "exp").stdout)
            score = self.run_command("cube", "score", "-r", *args, "exp/profile.cubex")
            self.assertEqual(self.files()[name], score.stdout_bytes)

    def test_without_a_viewer_it_prints_the_summary(self):
        self.write("exp/profile.cubex", report().pack())
        self.write("f", "")
        text = self.square("-v", "-f", "f", "exp").stdout
        self.assertEqual(text, REMAP_PROFILE + "INFO: Using spec: parprofsum's own\n"
                         'INFO: Ignoring specified filter "f" when not scoring!\n'
                         "INFO: Displaying ./exp/summary.cubex...\n"
                         + self.run_command("./exp/summary.cubex").stdout)

    def test_a_named_file_or_an_unknown_report_is_shown_as_it_is(self):
        self.viewer()
        self.write("-a.cubex", report().pack())
        self.write("exp/other.cubex", report().pack())
        self.assertIn("cube ['./-a.cubex']", self.square("--", "-a.cubex").stdout)
        self.assertEqual(self.square("exp").stdout, "INFO: Select CUBE file from archive "
                         "directory ./exp...\ncube ['./exp']\n")
        self.assertIn("ERROR: No known CUBE file", self.square("-s", "exp", status=1).stdout)

    def test_imbalance_is_left_out_on_request_and_with_pthreads(self):
        for args, leaf, total in [((), "MPI_Recv", 2), (("-n",), "MPI_Recv", 0),
                                  ((), "pthread_join", 0)]:
            uneven = report(leaf=leaf)
            uneven.metric("time").rows[uneven.roots[0]] = [2.0, 4.0]
            self.write("exp/profile.cubex", uneven.pack())
            self.square("-s", "-F", *args, "exp")
            self.assertEqual(self.read("exp/summary.cubex").total("imbalance"), total)

    def test_refusals(self):
        self.write("empty/notes", "")
        self.write("locked/epik.lock", "")
        cases = {("absent",): "Missing experiment archive './absent'!",
                 ("locked",): "Experiment archive './locked' still locked!",
                 ("empty",): "No CUBE file in experiment archive './empty'!",
                 ("-f", "f", "empty"): 'Filter file "f" not found!'}
        for args, message in cases.items():
            self.assertEqual(self.square(*args, status=1).stdout, f"ERROR: {message}\n")
        self.assertEqual(self.square("-c", "all", "empty", status=2).stdout,
                         "ERROR: Unknown option all to option -c.\n")
        for args in [(), ("a", "b"), ("-x", "a"), ("",)]:
            self.square(*args, status=2)

    def test_the_link_name(self):
        (self.bin / "square").symlink_to(harness.PARPROFSUM)
        result = self.run_command("absent", program=self.bin / "square", status=1)
        self.assertIn("Missing experiment archive", result.stdout)


class CorrectedFaults(SquareCase):
    def test_counters_are_recognised(self):
        unset = "SCOREP_METRIC_PAPI=''\r\nSCOREP_METRIC_PAPI_SEP=','\r\n#SCOREP_METRIC_PERF='a'\r\n"
        cases = {COUNTERS: True, "\ufeff SCOREP_METRIC_RUSAGE = 'all' \r\n": True, unset: False,
                 unset + 'SCOREP_METRIC_PERF="cycles"': True, "": False}
        for number, (config, merges) in enumerate(cases.items()):
            self.experiment(f"exp{number}", config)
            self.square("-s", f"exp{number}")
            self.assertEqual("trace+HWC.cubex" in self.files(f"exp{number}"), merges, config)

    def test_the_merge_keeps_the_time_of_the_trace(self):
        self.experiment()
        self.square("-s", "exp")
        merged = self.read("exp/trace+HWC.cubex")
        self.assertEqual([merged.total(name) for name in
                          ("time", "mpi", "mpi_latesender", "PAPI_TOT_INS")], [12, 6, 1, 1])

    def test_no_part_of_the_summarys_time_enters_the_merge(self):
        trace, summary = report(3.0, "waits"), report()
        summary_row = {summary.roots[0]: [1.0, 1.0]}
        trace.metric("time").children = [Metric("io"), Metric("sent")]
        summary.metric("time").children = [Metric("io", summary_row), Metric("mpi", summary_row)]
        summary.metric("PAPI_TOT_INS").children = [Metric("PAPI_FP_INS", summary_row)]
        summary.metrics.insert(0, Metric("sent", summary_row))
        self.write("exp/trace.cubex", trace.pack())
        self.write("exp/summary.cubex", summary.pack())
        self.write("exp/scorep.cfg", COUNTERS)
        self.square("-s", "exp")
        merged = self.read("exp/trace+HWC.cubex")
        self.assertEqual([(each.name, merged.total(each.name), len(each.children))
                          for each in depth_first(merged.metrics)],
                         [("visits", 6, 0), ("time", 12, 2), ("io", 0, 0), ("sent", 0, 0),
                          ("waits", 1, 0), ("PAPI_TOT_INS", 1, 1), ("PAPI_FP_INS", 2, 0)])

    def test_the_score_of_a_file_goes_beside_it(self):
        self.write("exp/a.cubex", report().pack())
        self.assertIn("written to exp/scorep.score\n", self.square("-s", "exp/a.cubex").stdout)
        self.assertEqual(set(self.files()), {"a.cubex", "scorep.score"})

    def test_a_failed_remap_ends_the_run_and_keeps_the_old_report(self):
        self.viewer()
        self.experiment()
        self.square("exp")
        self.write("exp/profile.cubex", report().pack()[:700])
        before = self.files()
        result = self.square("-F", "exp", status=1, ranks=2)
        self.assertEqual(result.stdout, REMAP_PROFILE)
        self.assertIn("exp/profile.cubex: ", result.stderr)
        self.assertEqual(self.files(), before)

    def test_a_failed_merge_score_or_viewer_is_a_failure(self):
        self.experiment()
        self.write("f", "\nEXCLUDE")
        self.assertIn("f: line 2", self.square("-s", "-f", "f", "exp", status=1).stderr)
        self.assertNotIn("scorep.score_f", self.files())
        self.viewer(status=5)
        self.assertIn("cube ended with status 5", self.square("exp", status=1).stderr)
        self.experiment("other")
        self.write("other/scout.cubex", report(locations=system(2, host="elsewhere")).pack())
        self.assertNotIn("Displaying", self.square("other", status=1).stdout)
        self.assertNotIn("trace+HWC.cubex", self.files("other"))

    def test_an_interrupted_run_leaves_no_half_written_report(self):
        leaves = [Cnode(Region(f"f{number}")) for number in range(200)]
        main, row = Cnode(Region("main"), leaves), [1] * 2000
        rows = dict.fromkeys([main, *leaves], row)
        source = Report([Metric("visits", rows, "UINT64"), Metric("time", rows)], [main],
                        system(len(row)))
        folder = self.write("exp/profile.cubex", source.pack()).parent
        for ending in (signal.SIGTERM, signal.SIGKILL):
            self.assertTrue(any(self.interrupt(folder, ending) for _ in range(20)))
            names = set(os.listdir(folder))
            self.assertNotIn("summary.cubex", names)
            if ending == signal.SIGTERM:
                self.assertEqual(names, {"profile.cubex"})
        self.assertIn(REMAP_PROFILE, self.square("-s", "exp").stdout)
        self.assertEqual(self.read("exp/summary.cubex").total("time"), 201 * 2000)

    def interrupt(self, folder, ending):
        """Whether the signal came while the report was being written."""
        for path in set(folder.iterdir()) - {folder / "profile.cubex"}:
            path.unlink()
        with subprocess.Popen([harness.PARPROFSUM, "square", "-s", folder],
                              env=harness.environment(), stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and len(os.listdir(folder)) == 1:
                pass
            process.send_signal(ending)
        return process.returncode == -ending and not (folder / "summary.cubex").exists()


@harness.needs_corpus
class Corpus(SquareCase):
    def copy(self, name):
        for path in (CUBE / name / "input").iterdir():
            self.write(f"{name}/{path.name}", path.read_bytes())
        return self.scratch / name

    def test_experiments(self):
        for name in ("btmz-hybrid-badchecksum", "bgtime-mpi-small", "cpi-mpi-sampling",
                     "kripke-bigendian-papi", "btmz-scalasca-trace"):
            with self.subTest(name):
                folder, expected = self.copy(name), CUBE / name / "expected"
                self.square("-s", "-c", "quick", name, ranks=2)
                for path in [expected / "scorep.score", *expected.glob("*.check")]:
                    self.assertEqual((folder / path.name).read_text(), path.read_text())
                totals = (expected / "summary.totals.tsv").read_text().splitlines()
                time = next(line for line in totals if line.startswith("time\t")).split("\t")[-1]
                self.assertAlmostEqual(self.read(f"{name}/summary.cubex").total("time"),
                                       float(time), places=5)
                self.assertFalse((folder / "trace+HWC.cubex").exists())

    def test_a_real_trace_keeps_every_value_in_the_merge(self):
        name = "btmz-scalasca-trace"
        self.copy(name)
        self.write(f"{name}/scorep.cfg",
                   (CUBE / "kripke-bigendian-papi/input/scorep.cfg").read_bytes())
        self.square("-s", name)
        trace, merged = self.read(f"{name}/trace.cubex"), self.read(f"{name}/trace+HWC.cubex")
        for metric in ("time", "mpi", "mpi_latesender", "omp_idle_threads"):
            self.assertEqual(merged.values(metric), trace.values(metric))


if __name__ == "__main__":
    harness.main()
