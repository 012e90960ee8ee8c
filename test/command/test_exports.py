"""Folded stacks, Hatchet's literal form, github-action-benchmark's entries and Markdown.

In small_run, summed over four ranks: main has 16 s, of which 3 are its own; solve 12; io 1.
"""

import json

import harness
import hpcrun_files as hpcrun
import small_run
from papi_files import Call, layout7, write_run
from small_run import SECOND


def nodes(roots, path=()):
    """Hatchet's nodes as {path: metrics}."""
    found = {}
    for node in roots:
        here = (*path, node["frame"]["name"])
        found.update({here: node["metrics"], **nodes(node["children"], here)})
    return found


class Export(harness.TestCase):
    form = None

    def setUp(self):
        super().setUp()
        small_run.write(self.scratch / "run")

    def export(self, *args, **options):
        return self.run_command("-f", self.form, *args, **options).stdout

    def refusal(self, *args):
        result = self.run_command("-f", self.form, *args, status=1)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def write_calls(self, name, *calls, **options):
        write_run(self.scratch / name, {0: layout7(calls, **options)})

    def write_without_time(self, name, *metrics):
        """Two ranks with 3 and 5 of each metric, all in app/solve."""
        for rank, value in enumerate((3, 5)):
            content = hpcrun.profile([hpcrun.Metric(metric) for metric in metrics], {1: "/solve"},
                                     [(1, *[value] * len(metrics))])
            self.write(f"{name}/{hpcrun.name(rank)}", content)
        return name


class Folded(Export):
    form = "folded"

    def test_self_time_in_microseconds(self):
        lines = "main 3000000\nmain;solve 12000000\nmain;io 1000000\n"
        for args in ([], ["--metric=time"], ["--per-call"]):
            self.assertEqual(self.export("run", *args), lines)
        self.assertEqual(self.export("run", "--flat"), lines.replace("main;", ""))

    def test_a_counter_loses_its_children(self):
        big = 2**60
        self.write_calls("big", Call("a", 9, {"N": big + 7}, [Call("b", 5, {"N": big})]))
        self.assertEqual(self.export("big", "--metric=N"), f"a 7\na;b {big}\n")

    def test_no_count_is_negative(self):
        self.write_calls("odd", Call("a", 9, {"N": 3}, [Call("b", 5, {"N": 4})]))
        self.assertEqual(self.export("odd", "--metric=N"), "a;b 4\n")

    def test_a_chosen_frame_keeps_its_width(self):
        self.assertEqual(self.export("run", "--region=solve"), "main;solve 12000000\n")
        self.assertEqual(self.export("run", "--region=main"), "main 16000000\n")
        self.assertEqual(self.export("run", "--top=2"), "main 4000000\nmain;solve 12000000\n")

    def test_names(self):
        self.write_calls("odd", *(Call(name, 1600) for name in ("a;b c", "step 2", "", "x\ty")))
        self.assertEqual(self.export("odd"), "a:b c 2\nstep_2 2\n(unnamed) 2\nx\\ty 2\n")

    def test_runs_are_roots(self):
        self.write_calls("other", Call("a", SECOND))
        self.assertEqual(self.export("run", "other", "--region=a", "--region=io"),
                         "other;a 1000000\nrun;main;io 1000000\n")

    def test_what_cannot_be_added_up_is_refused(self):
        self.write_calls("gauge", Call("a", 9, {"T": 70}), instant=["T"])
        self.assertIn("no counter", self.refusal("gauge", "--metric=T"))
        self.assertIn("no counter", self.refusal("run", "--metric=ipc"))
        two = "--metric=PAPI_TOT_INS", "--metric=PAPI_FP_OPS"
        self.assertIn("choose one", self.refusal("run", *two))
        self.assertIn("--flat", self.refusal("run", "--flat", two[0]))
        self.write_calls("other", Call("a", 9, {"N": 1}))
        self.assertIn("apart", self.refusal("run", "other", two[0], "--metric=N"))

    def test_run_without_time(self):
        self.assertEqual(self.export(self.write_without_time("one", "N")), "app;solve 8\n")
        self.assertIn("choose one", self.refusal(self.write_without_time("two", "M", "N")))


class Hatchet(Export):
    form = "hatchet"

    def load(self, *args):
        found = nodes(json.loads(self.export(*args)))
        self.assertEqual(len({tuple(metrics) for metrics in found.values()}), 1, "keys differ")
        return found

    def test_both_kinds_of_each_metric(self):
        found = self.load("run")
        self.assertEqual(list(found), [("main",), ("main", "solve"), ("main", "io")])
        for key, value in {"time (inc)": 4, "time": 0.75, "time.max (inc)": 7, "time.max": 0.75,
                           "time.median (inc)": 3, "time.sum": 3, "PAPI_TOT_INS (inc)": 6e9,
                           "PAPI_TOT_INS": 0, "ipc (inc)": 1.5}.items():
            self.assertEqual(found["main", ][key], value, key)
        self.assertEqual(found["main", "solve"]["PAPI_TOT_INS"], 6e9)

    def test_filters(self):
        found = self.load("run", "--region=solve", "--metric=time")
        self.assertEqual(list(found), [("main",), ("main", "solve")])
        self.assertEqual(set(found["main", ].values()), {None})
        self.assertEqual(found["main", "solve"]["time"], 3)
        self.assertTrue(all(key.startswith("time") for key in found["main", ]))
        self.assertNotIn("PAPI_TOT_INS", self.load("run", "--flat")["main", ])
        self.assertIn("no value", self.refusal("run", "--region=nothing"))

    def test_runs_are_roots_with_the_same_keys(self):
        self.write_calls("other", Call("", 9, {"x (inc)": 5, "node": 6}))
        found = self.load("run", "other")
        self.assertEqual(found["other", "(unnamed)"]["x [inc]"], 5)
        self.assertEqual(found["other", "(unnamed)"]["metric node"], 6)
        self.assertIsNone(found["run", "main"]["x [inc]"])

    def test_metrics_with_one_key_are_refused(self):
        self.write_calls("odd", Call("a", 9, {"N": 5, "N.max": 6}))
        self.assertIn("'N.max (inc)'", self.refusal("odd"))

    def test_run_without_time(self):
        metrics = self.load(self.write_without_time("one", "N"))["app", "solve"]
        self.assertEqual(metrics["N"], 4)
        self.assertNotIn("time", metrics)


class Benchmark(Export):
    form = "benchmark"

    def values(self, *args):
        return [(entry["name"], entry["value"]) for entry in json.loads(self.export(*args))]

    def test_max_time(self):
        self.assertEqual(self.values("run"), [
            ("main time (max)", 7), ("main/solve time (max)", 6), ("main/io time (max)", 0.25)])
        self.assertEqual(json.loads(self.export("run", "--top=1")), [
            {"name": "main/solve time (max)", "unit": "s", "value": 6,
             "extra": "4 ranks; mean 3; max at rank 3"}])

    def test_metrics_but_no_rates(self):
        self.assertEqual(self.values("run", "--top=1", "--metric=PAPI_FP_OPS", "--metric=ipc"),
                         [("main/solve PAPI_FP_OPS (max)", 12 * 10**8)])
        self.assertIn("no value", self.refusal("run", "--metric=ipc"))

    def test_names_are_unique_and_stay_text(self):
        self.write_calls("odd", Call("a", 2, {}, [Call("b", 1)]),
                         *(Call(name, 1) for name in ("a/b", "`|", b"\xfe", b"\xff")))
        self.assertEqual([name.replace(" time (max)", "") for name, _ in self.values("odd")],
                         ["a", "a/b", "a\\/b", "\\x60\\x7c", "\ufffd", "\ufffd [2]"])

    def test_several_runs(self):
        self.write_calls("other", Call("a", SECOND))
        self.assertEqual(self.values("run", "other", "--top=1"),
                         [("other: a time (max)", 1), ("run: main/solve time (max)", 6)])

    def test_run_without_time(self):
        self.assertEqual(self.values(self.write_without_time("two", "M", "N")),
                         [("app M (max)", 5), ("app N (max)", 5),
                          ("app/solve M (max)", 5), ("app/solve N (max)", 5)])


class Markdown(Export):
    form = "markdown"

    def test_table(self):
        self.assertIn(
            "| region | calls | ranks | min | median | max | slowest | imbal. | share |\n"
            "| --- |" + " ---: |" * 8 + "\n"
            "| `main` |" + "  |" * 8 + "\n"
            "| &emsp;`solve` | 8 | 4 | 2.00 s | 2.00 s | 6.00 s | 3 | 2.00 | 75.0% |\n\n",
            self.export("run", "--region=solve", "--metric=time"))

    def test_names_and_problems_stay_text(self):
        self.write_calls("@team", Call("<b>|`x`", SECOND))
        self.write("@team/rank_000001.json", '{"papi_version":')
        page = self.export("@team", "run", status=3)
        for text in ("## `@team`\n", "\n## `run`\n", "| `` <b>\\|`x` `` |",
                     "**Incomplete:**\n\n- `@team/rank_000001.json`: `"):
            self.assertIn(text, page)

    def test_run_without_time(self):
        page = self.export(self.write_without_time("one", "N"))
        self.assertIn("### `N`", page)
        self.assertIn("| 2 | 8 | 3 | 4 | 5 | 1 | 1.25 |\n", page)


class All(Export):
    def test_extensions_and_ranks(self):
        files = {"folded": "a.folded", "hatchet": "a.hatchet.json", "json": "a.json",
                 "benchmark": "a.benchmark.json", "markdown": "a.md"}
        for ranks in (2, 7):
            self.run_command("run", *(f"-o{name}" for name in files.values()), ranks=ranks)
            for form, name in files.items():
                self.assertEqual((self.scratch / name).read_text(),
                                 self.run_command("run", "-f", form).stdout, form)


if __name__ == "__main__":
    harness.main()
