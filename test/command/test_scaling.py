"""parprofsum scaling and the Extra-P export, on series small enough to work out by hand."""

import csv
import json
import shutil

import harness
from papi_files import Call, layout7, write_run

CUBE = harness.CORPUS / "cube"


def column(points, key):
    return [point[key] for point in points]


class Series(harness.TestCase):
    def add(self, name, ranks, own=0, **children):
        """On the last rank, main spends `own` seconds besides its children; others take half."""
        def rank_file(share):
            calls = [Call(child, int(seconds * share)) for child, seconds in children.items()]
            return layout7([Call("main", int((own + sum(children.values())) * share), {}, calls)])

        return write_run(self.scratch / "c" / name, {
            rank: rank_file(10**9 if rank == ranks - 1 else 10**9 // 2) for rank in range(ranks)})

    def add_amdahl(self):
        """solve scales perfectly, halo grows, and main has 1 s of its own: 18, 11 and 9 s."""
        for ranks, solve, halo in (1, 16, 1), (2, 8, 2), (4, 4, 4):
            self.add(f"app.p{ranks}.r1", ranks, 1, solve=solve, halo=halo)

    def scaling(self, *args, **options):
        return self.summary("scaling", "c", *args, **options)

    def times(self, *args, **options):
        """By study, the run's time at each point."""
        return {study["name"]: {point["value"]: point["time"] for point in study["points"]}
                for study in self.scaling(*args, **options)["studies"]}


class Figures(Series):
    def test_strong(self):
        self.add_amdahl()
        result = self.scaling()
        study, = result["studies"]
        self.assertEqual(column(study["points"], "speedup"), [1, 18 / 11, 2])
        self.assertEqual(column(study["points"], "efficiency"), [1, 9 / 11, 0.5])
        self.assertEqual(column(study["points"], "lost"), [0, 2, 4.5])
        halo = harness.region(result, "main", "halo")["points"]
        self.assertEqual([(p["ranks"], p["time"], p["speedup"], p["efficiency"]) for p in halo],
                         [(1, 1, 1, 1), (2, 2, 0.5, 0.25), (4, 4, 0.25, 0.0625)])
        # main loses 4.5 s with its children, but only 0.75 s of that is its own.
        self.assertEqual(study["losses"], [{"path": ["main", "halo"], "lost": 3.75, "poor_from": 2},
                                           {"path": ["main"], "lost": 0.75, "poor_from": 2}])
        self.assertEqual(study["notes"], [])

    def test_weak_with_a_size_in_step(self):
        self.add("app.p2.n100", 2, solve=8)
        self.add("app.p4.n200", 4, solve=10)
        study, = self.scaling("--weak")["studies"]
        last = study["points"][1]
        self.assertEqual((last["efficiency"], last["speedup"], last["lost"]), (0.8, 1.6, 2))
        self.assertEqual(study["losses"],
                         [{"path": ["main", "solve"], "lost": 2, "poor_from": None}])
        self.assertIn("n goes from 100 to 200 along with ranks. If it is the problem size",
                      self.scaling()["studies"][0]["notes"][0])

    def test_repetitions_give_their_median(self):
        for repetition, seconds in enumerate((8, 50, 9)):
            self.add(f"app.p1.r{repetition}", 1, solve=seconds)
        for repetition, seconds in enumerate((4, 5)):
            self.add(f"app.p2.r{repetition}", 2, solve=seconds)
        result = self.scaling()
        points = result["studies"][0]["points"]
        self.assertEqual([(p["time"], p["fastest"], p["slowest"], len(p["runs"])) for p in points],
                         [(9, 8, 50, 3), (4.5, 4, 5, 2)])
        self.assertEqual(column(harness.region(result, "main", "solve")["points"], "speedup"),
                         [1, 2])

    def test_regions_that_come_go_or_take_no_time(self):
        self.add("p1", 1, serial=2, idle=0, solve=8)
        self.add("p2", 2, halo=3, idle=0, solve=0)
        result = self.scaling()
        for name, times in ("serial", [2, None]), ("halo", [None, 3]), ("idle", [0, 0]):
            points = harness.region(result, "main", name)["points"]
            self.assertEqual(column(points, "time"), times)
            self.assertIsNone(points[1]["speedup"])
        self.assertIsNone(harness.region(result, "main", "solve")["points"][1]["efficiency"])
        for each in result, self.scaling("--top", 1):
            self.assertEqual(each["studies"][0]["losses"],
                             [{"path": ["main", "halo"], "lost": 3, "poor_from": 2}])

    def test_a_later_region_stands_under_its_parent(self):
        write_run(self.scratch / "c/p1", {0: layout7([Call("a", 9), Call("b", 9)])})
        later = layout7([Call("a", 9, {}, [Call("new", 4)]), Call("b", 9)])
        write_run(self.scratch / "c/p2", {0: later, 1: later})
        self.assertEqual(column(self.scaling()["regions"], "path"), [["a"], ["a", "new"], ["b"]])

    def test_a_filter_changes_no_figure(self):
        self.add_amdahl()
        result = self.scaling("--region", "halo")
        self.assertEqual(column(result["regions"], "path"), [["main", "halo"]])
        self.assertEqual(column(result["studies"][0]["points"], "time"), [18, 11, 9])

    def test_text(self):
        self.add_amdahl()
        text = self.run_command("scaling", "c").stdout
        self.assertRegex(text, r"ranks = 4 +9.00 s +2.00 +50.0% +4.50 s +1\n")
        self.assertRegex(text, r"poor from\nmain/halo +3.75 s +41.7% +1.00 s +4.00 s +6.[23]% +2\n")
        self.assertRegex(text, r"\n  solve +16.0 s +100% +100% +4.00 s +0 s\n")

    def test_names_stay_text(self):
        self.add("\x1b[2J.p1", 1, **{"\x1b[1m": 1})
        self.add("\x1b[2J.p2", 2, **{"\x1b[1m": 1})
        self.assertNotIn("\x1b", self.run_command("scaling", "c").stdout)

    def test_same_bytes_on_any_ranks(self):
        self.add_amdahl()
        outputs = set()
        for ranks in None, 1, 2, 7:
            text = self.run_command("scaling", "c", "-o", "s.json", "-o", "s.extrap.jsonl",
                                    ranks=ranks).stdout
            outputs.add((text, *(path.read_bytes() for path in sorted(self.scratch.glob("s.*")))))
        self.assertEqual([len(each) for each in outputs], [3])


class Grouping(Series):
    def add_grid(self, pattern, first, second):
        for value, ranks, seconds in (first, 1, 8), (first, 2, 4), (second, 1, 32), (second, 2, 20):
            self.add(pattern.format(ranks=ranks, value=value), ranks, seconds)

    def test_a_second_parameter_is_never_pooled(self):
        for number, (pattern, first, second) in enumerate((
                ("app.p{ranks}.n{value}.r1", 10, 20), ("app.p{ranks}n{value}", "0,5", "0.75"),
                ("p{ranks},n={value}", 9, 10), ("n{value}/p{ranks}/out", 1, 2),
                ("{value}.p{ranks}", "cpu", "gpu"), ("gcc-{value}/app.p{ranks}", 12, 13),
                ("app.p{ranks}/{value}", "cpu", "gpu"), ("app_np{ranks}_size_{value}", 25, 35),
                ("scorep_app_{ranks}x{value}_sum", 4, 8), ("app.p{ranks}{value}", "", ".t2"))):
            with self.subTest(pattern):
                self.add_grid(f"{number}/{pattern}", first, second)
                studies = self.summary("scaling", f"c/{number}")["studies"]
                self.assertEqual([column(study["points"], "time") for study in studies],
                                 [[8, 4], [32, 20]])

    def test_names_that_differ_only_in_passing_are_one_study(self):
        self.add("app.p1.r1/scorep-20240101_1200", 1, 8)
        self.add("app.p1.r2.tar.gz/app.p1.r2", 1, 10)
        self.add("old/app.p2.r1", 2, 5)
        self.assertEqual(self.times(), {"app (papi)": {1: 9, 2: 5}})

    def test_packed_runs(self):
        self.add_amdahl()
        for name, kind in ("app.p1.r1", "zip"), ("app.p2.r1", "gztar"):
            folder = self.scratch / "c" / name
            shutil.make_archive(str(folder), kind, folder)
            shutil.rmtree(folder)
        self.assertEqual(self.times(), {"app (papi)": {1: 18, 2: 11, 4: 9}})

    def test_saved_summaries(self):
        self.add_amdahl()
        self.run_command("c/app.p1.r1", "c/app.p4.r1", "-o", "saved.json")
        self.assertEqual(self.summary("scaling", "saved.json", "c/app.p2.r1"), self.scaling())
        self.run_command("c/app.p1.r1", "--top", 1, "--region", "solve", "-o", "top.json")
        result = self.summary("scaling", "top.json", "c/app.p4.r1")
        self.assertEqual(column(result["studies"][0]["points"], "time"), [18, 9])
        self.assertEqual(result["studies"][0]["losses"], [])

    def test_plain_names_go_by_rank_count(self):
        self.add("big", 10, 1)
        self.add("small", 2, 4)
        self.add("tiny", 2, 6)
        study, = self.scaling()["studies"]
        self.assertEqual([(p["ranks"], p["time"]) for p in study["points"]], [(2, 5), (10, 1)])
        self.assertIn("c/small and c/tiny count as repetitions", study["notes"][0])

    def test_choosing_the_parameter(self):
        self.add_grid("app.p{ranks}.n{value}", 10, 20)
        self.assertEqual(self.times("--parameter", "n"),
                         {"app (papi), ranks = 1": {10: 8, 20: 32},
                          "app (papi), ranks = 2": {10: 4, 20: 20}})
        self.assertEqual(self.times("--parameter", "p"), self.times())
        self.assertIn("--parameter takes ranks, n",
                      self.run_command("scaling", "c", "--parameter", "q", status=1).stderr)

    def test_one_rank_count(self):
        self.add("mm.x1y1", 1, 8)
        self.assertIn("only one value of ranks", self.scaling()["studies"][0]["notes"][0])
        self.add("mm.x4y1", 1, 4)
        self.assertEqual(column(self.scaling()["studies"][0]["points"], "efficiency"), [1, 0.5])
        self.add("mm.x4y2", 1, 4)
        self.assertIn("both x and y", self.run_command("scaling", "c", status=1).stderr)

    def test_a_run_without_the_parameter_is_left_out(self):
        self.add("app.n1", 1, 8)
        self.add("app.n2", 1, 4)
        self.add("app", 1, 4)
        self.assertEqual(column(self.scaling(status=3)["problems"], "file"), ["c/app"])
        self.run_command("scaling", "c", "--strict", status=1)

    def test_a_run_that_lost_a_file_keeps_its_place(self):
        self.add_amdahl()
        self.write("c/app.p4.r1/rank_000000.json", "{")
        study, = self.scaling(status=3)["studies"]
        self.assertEqual(column(study["points"], "ranks"), [1, 2, 4])
        self.assertIn("a run of 4 ranks, with the times of 3", study["notes"][0])

    def test_too_many_parameters(self):
        self.add("".join(f"{a}{b}1" for a in "abcdefgh" for b in "abcdefgh"), 1, 1)
        self.assertIn("more than 63 parameters", self.run_command("scaling", "c", status=1).stderr)


class ExtraP(Series):
    def export(self, *args):
        result = self.run_command(*args, "c", "-f", "extrap", "--metric", "time")
        self.assertTrue(result.stdout.isascii())
        self.stderr = result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    def test_means_sums_and_repetitions(self):
        self.add("app.p1.n10.k3.r1", 1, 8)
        self.add("app.p1.n10.k3.r2", 1, 9)
        self.add("app.p2.n20.k3.r1", 2, 4)
        for args, last in ((), 3), (("scaling", "--weak"), 3), (("scaling",), 6):
            self.assertEqual(self.export(*args), [
                {"params": params, "callpath": "main", "metric": "time", "value": value}
                for params, value in (({"p": 1, "n": 10}, [8, 9]), ({"p": 2, "n": 20}, [last]))])

    def test_incomplete_series_are_dropped_aloud(self):
        self.add("p1", 1, solve=8)
        self.add("p2", 2, solve=4, halo=1)
        for command in "summary", "scaling":
            self.assertEqual(column(self.export(command), "callpath"),
                             ["main"] * 2 + ["main->solve"] * 2)
            self.assertIn("drops 1 series that not every point has, such as time in main/halo",
                          self.stderr)

    def test_scaling_refuses_an_option_that_it_would_ignore(self):
        self.assertIn("--detail", self.run_command("scaling", "--detail", "c", status=2).stderr)

    def test_arrows_in_names(self):
        self.add("run", 1, **{"operator->": 1, "operator\u2192": 2})
        self.assertEqual([line["callpath"].split("->") for line in self.export()],
                         [["main"], ["main", "operator\u2192"], ["main", "operator\u2192 #2"]])

    def test_what_extra_p_cannot_read_is_refused(self):
        for name, cause in (("app.p1", "one line"), ("app.p1.n5", "only one of")):
            self.add(name, 1, 1)
            result = self.run_command("c", "-f", "extrap", "--metric", "time", status=1)
            self.assertRegex(result.stderr, cause)
            self.assertEqual(result.stdout, "")
        self.add("other.p1", 1, 1)
        self.assertIn("one experiment", self.run_command(
            "c/app.p1", "c/other.p1", "-f", "extrap", status=1).stderr)


@harness.needs_corpus
class Corpus(Series):
    def test_times_are_those_of_the_reference(self):
        for name, sizes in ("lulesh-scaling-series", [5, 3]), ("mm-compressed-series", [5]):
            studies = self.summary("scaling", "--weak", "input", cwd=CUBE / name)["studies"]
            self.assertEqual([len(study["points"]) for study in studies], sizes)
            for point in (point for study in studies for point in study["points"]):
                run, = point["runs"]
                table = CUBE / name / "expected" / f"{run.split('/')[1]}.locations.tsv"
                rows = csv.DictReader(table.read_text().splitlines(), delimiter="\t")
                slowest = max(float(row["root_time_incl"]) for row in rows)
                self.assertAlmostEqual(point["time"] / slowest, 1, places=9)

    def test_formats_are_never_pooled(self):
        self.add("lulesh.p1.size25.r1", 1, 8)
        # Through a link, since a folder above the corpus may be named like a parameter.
        (self.scratch / "real").symlink_to(CUBE / "lulesh-scaling-series/input")
        studies = self.scaling("real")["studies"]
        self.assertEqual(column(studies, "name"), [
            "lulesh (cube), size = 25", "lulesh (cube), size = 35", "lulesh (papi), size = 25"])


if __name__ == "__main__":
    harness.main()
