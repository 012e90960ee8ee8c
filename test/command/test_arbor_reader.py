"""The formats `arbor` and `arbor-meters`, on small files with results worked out by hand."""

import json

import harness
from arbor_files import meter, meters, node, profile
from harness import region

TIME = meter("time", "s", [1.0, 3.0], [10, 20], [0.5, 0.25])
MEMORY = meter("memory", "B", [976.0, 24], [-100, 50], [1, 2])
ENERGY = meter("energy", "J", [6, 6], [40, 40], [2, 2])
METERS = meters(2, ["setup", "run", "setup"], MEMORY, ENERGY, TIME)


def figures(run, path, metric, *names):
    return [region(run, *path)["metrics"][metric][name] for name in names]


def saved_again(text):
    document = json.loads(text)
    return {
        "CRLF": text.replace("\n", "\r\n"),
        "byte-order mark": "\ufeff" + text,
        "blanks": "\n" + text.replace("\n", " \t\n\n") + "\n\n",
        "minified": json.dumps(document, separators=(",", ":")),
        "reordered": json.dumps(dict(reversed(document.items())), indent=4),
    }


class Profiles(harness.TestCase):
    def test_regions_are_matched_by_path(self):
        self.write("run/profile_0", profile(0, 2, node(
            "total", 10, node("a", 6.0, node("MPI", 1.0)), node("MPI", 3.0))))
        self.write("run/profile_1.json", profile(1, 2, node(
            "total", 12.0, node("MPI", 7.0), node("a", 4.0, node("MPI", 2.0)))))
        run, = self.summary("run")["runs"]
        self.assertEqual((run["format"], run["ranks"], harness.missing_ranks(run)),
                         ("arbor", 2, []))
        self.assertEqual(figures(run, ["total", "MPI"], "time", "min", "max"), [3, 7])
        self.assertEqual(figures(run, ["total", "a", "MPI"], "time", "min", "max"), [1, 2])
        self.assertEqual(figures(run, ["total", "a"], "time_self", "min", "max"), [2, 5])
        self.assertIsNone(region(run, "total")["calls"])

    def test_rank_and_job_size_come_from_the_content(self):
        self.write("run/profile_0.json", profile(2, 4, node("total", 1.0)))
        run, = self.summary("run")["runs"]
        self.assertEqual(figures(run, ["total"], "time", "max_at"), [{"rank": 2, "thread": 0}])
        self.assertEqual(harness.missing_ranks(run), [[0, 1, 3]])

    def test_other_names_count_only_with_arbors_content(self):
        self.write("runs/renamed/big_7.json", profile(0, 1, node("total", 1.0)))
        self.write("runs/other/params_1.json", '{"cells": 100}')
        self.assertEqual([run["name"] for run in self.summary("runs")["runs"]], ["runs/renamed"])

    def test_a_copy_is_the_duplicate(self):
        self.write("run/profile_0.json", profile(0, 1, node("total", 1.0)))
        self.write("run/copy_0.json", profile(0, 1, node("total", 9.0)))
        run, = self.summary("run", status=3)["runs"]
        self.assertEqual([each["file"] for each in run["problems"]], ["run/copy_0.json"])
        self.assertEqual(figures(run, ["total"], "time", "sum"), [1])

    def test_files_that_were_saved_again(self):
        texts = {"profile_0.json": profile(0, 1, node("total", 2.5, node("a", 1e-05))),
                 "meters.json": METERS}
        for name, text in texts.items():
            self.write(name, text)
            clean = self.summary(name)
            for variant, changed in saved_again(text).items():
                with self.subTest(name=name, variant=variant):
                    self.write(name, changed)
                    self.assertEqual(self.summary(name), clean)

    def test_own_output_with_a_numbered_name_is_passed_over(self):
        self.write("run/profile_0", profile(0, 1, node("total", 1)))
        self.run_command("run", "-o", "summary.json")
        (self.scratch / "summary.json").rename(self.scratch / "run/summary_1.json")
        run, = self.summary("run", ranks=2)["runs"]
        self.assertEqual((run["files"], run["problems"]), (1, []))


class Meters(harness.TestCase):
    def test_checkpoints_are_regions_and_meters_are_metrics(self):
        self.write("run/meters.json", METERS)
        run, = self.summary("run")["runs"]
        self.assertEqual((run["format"], run["files"], run["ranks"]), ("arbor-meters", 1, 2))
        self.assertIn({"name": "memory", "unit": "B", "kind": "counter"}, run["metrics"])
        self.assertEqual(figures(run, ["run"], "time", "min", "median", "max"), [10, 15, 20])
        self.assertEqual(figures(run, ["run"], "memory", "min", "sum"), [-100, -50])
        self.assertEqual(figures(run, ["run"], "energy", "mean", "sum"), [40, None])
        self.assertEqual((run["hosts"], figures(run, ["run"], "time", "max_at")[0]["host"]),
                         (1, "node"))

    def test_a_repeated_checkpoint_adds_up(self):
        self.write("meters.json", METERS)
        run, = self.summary("meters.json")["runs"]
        self.assertEqual(region(run, "setup")["calls"], 4)
        self.assertEqual(figures(run, ["setup"], "time", "min", "max"), [1.5, 3.25])
        self.assertEqual(figures(run, ["setup"], "energy", "min", "max"), [8, 8])
        self.assertEqual(repr(figures(run, ["setup"], "memory", "min", "max")), "[26, 977]")

        run, = self.summary("meters.json", "--per-call")["runs"]
        self.assertEqual(figures(run, ["setup"], "energy", "count", "min", "max"), [4, 2, 6])

    def test_a_directory_with_both_gives_two_runs(self):
        self.write("run/meters.json", METERS)
        self.write("run/profile_0.json", profile(0, 1, node("total", 1.0)))
        self.assertEqual([run["format"] for run in self.summary("run")["runs"]],
                         ["arbor", "arbor-meters"])

    def test_faults_are_named(self):
        good = meter("time", "s", [1.0])
        cases = {
            'it lists no "checkpoints"': meters(1, [], good),
            'it lists no "meters"': meters(1, ["a"]),
            '"num_domains" is 0': meters(0, ["a"], good),
            '"checkpoints" holds something that is not a name': meters(1, [7], good),
            'meter "time" has measurements for 1 checkpoints, not 2': meters(1, ["a", "b"], good),
            'meter "time" has values for 1 ranks at "a", not 2': meters(2, ["a"], good),
            'meter "x" has no number for rank 0 at "a"': meters(1, ["a"], meter("x", "B", [None])),
            'meter "time" is in "ms"': meters(1, ["a"], meter("time", "ms", [1])),
            'there are two meters named "time"': meters(1, ["a"], good, good),
            'a meter lacks its "name"': meters(1, ["a"], {}),
            "line 2: the file is cut short": '{\n "checkpoints": [',
        }
        for cause, text in cases.items():
            with self.subTest(cause):
                self.write("meters.json", text)
                self.assertIn(f"meters.json: {cause}",
                              self.run_command("meters.json", status=1).stderr)


if __name__ == "__main__":
    harness.main()
