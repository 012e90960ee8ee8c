"""PAPI's files through the main command. Every expected value is worked out by hand."""

import json
import re

import harness
from harness import region
from papi_files import Call, Reads, Total, layout6, layout7, write_run

SECOND = 10**9


def paths(run):
    return [each["path"] for each in run["regions"]]


def pick(series, *names):
    return [series[name] for name in names]


class Reader(harness.TestCase):
    def read(self, files, *args, layout=7, status=0):
        self.runs = getattr(self, "runs", 0) + 1
        directory = write_run(self.scratch / str(self.runs) / "run", files, layout)
        (run,) = self.summary("run", *args, cwd=directory.parent, status=status)["runs"]
        return run

    def test_nesting_and_repeated_calls(self):
        def rank(scale):
            steps = [Call("step", scale * seconds * SECOND, {"E": 10}) for seconds in (1, 2)]
            return layout7([Call("main", 10 * SECOND, {"E": 25}, steps)])

        run = self.read({0: rank(1), 1: rank(3)})
        self.assertEqual(paths(run), [["main"], ["main", "step"]])
        self.assertEqual([each["name"] for each in run["metrics"]],
                         ["time", "time_self", "E", "cycles"])
        step = region(run, "main", "step")
        self.assertEqual(step["calls"], 4)
        self.assertEqual(pick(step["metrics"]["time"], "count", "min", "max"), [2, 3, 9])
        self.assertEqual(step["metrics"]["E"]["sum"], 40)
        self.assertEqual(pick(region(run, "main")["metrics"]["time_self"], "min", "max"), [1, 7])

    def test_threads_and_ranks_are_labels(self):
        threads = [Call("work", SECOND)], [], [Call("work", 4 * SECOND)]
        run = self.read({5: layout7([Call("work", 2 * SECOND)]), 519699: layout7(*threads)})
        time = region(run, "work")["metrics"]["time"]
        self.assertEqual(pick(run, "ranks", "locations"), [2, 3])
        self.assertEqual(time["max_at"], {"rank": 519699, "thread": 2})
        self.assertEqual(time["min_at"], {"rank": 519699, "thread": 0})

    def test_recursion(self):
        files = {0: layout7([Call("f", 2 * SECOND, children=[Call("f", SECOND)])])}
        self.assertEqual(paths(self.read(files)), [["f"], ["f", "f"]])
        self.assertEqual(region(self.read(files, "--flat"), "f")["metrics"]["time"]["sum"], 2)

    def test_reads_are_not_added(self):
        calls = [Call("r", Reads(3 * SECOND, [1, 2]), {"E": Reads(30, [10, 20])}),
                 Call("r", SECOND, {"E": 5})]
        metrics = region(self.read({0: layout7(calls)}), "r")["metrics"]
        self.assertEqual((metrics["time"]["sum"], metrics["E"]["sum"]), (4, 35))

    def test_instant_events_are_averaged(self):
        calls = [Call("r", 1, {"power": watts, "perf::TASK-CLOCK": 1}) for watts in (100, 300)]
        content = layout7(calls, instant=["power"])
        for kind in (b"instant", b"region-average"):
            run = self.read({0: content.replace(b"instant", kind)})
            self.assertIn({"name": "power", "unit": "", "kind": "gauge"}, run["metrics"])
            self.assertIn({"name": "perf::TASK-CLOCK", "unit": "ns", "kind": "counter"},
                          run["metrics"])
            self.assertEqual(pick(region(run, "r")["metrics"]["power"], "mean", "sum"), [200, None])

    def test_negative_and_64_bit_values(self):
        run = self.read({0: layout7([Call("r", 1, {"E": -5, "big": 2**63 - 1})]),
                         1: layout7([Call("r", 1, {"E": -3, "big": -2**63})])})
        metrics = region(run, "r")["metrics"]
        self.assertEqual(pick(metrics["E"], "min", "max", "sum"), [-5, -3, -8])
        self.assertEqual(pick(metrics["big"], "min", "max", "sum"), [-2**63, 2**63 - 1, -1])

    def test_events_differ_between_ranks(self):
        run = self.read({0: layout7([Call("r", 1, {"PAPI_TOT_CYC": 100, "PAPI_TOT_INS": 200})]),
                         1: layout7([Call("r", 1, {"PAPI_TOT_CYC": 700, "E": 1})])})
        counts = {name: series["count"] for name, series in region(run, "r")["metrics"].items()}
        self.assertEqual(pick(counts, "PAPI_TOT_CYC", "PAPI_TOT_INS", "E"), [2, 1, 1])
        self.assertEqual(region(run, "r")["derived"]["ipc"], 2)

    def test_layout_6(self):
        first = layout6({900: [Total("r", 3, 6 * SECOND)], 20: [Total("r", 2, 4 * SECOND)]})
        second = layout6({7: [Total("r", 1, Reads(SECOND, [5]), {"E": 9})]}, mhz=1000)
        run = self.read({"zzzzzz": second, "AutCnu": first}, layout=6)
        time = region(run, "r")["metrics"]["time"]
        self.assertEqual(region(run, "r")["calls"], 6)
        self.assertEqual(pick(time, "min", "median", "max"), [1, 2, 3])
        self.assertEqual(time["max_at"], {"rank": 0, "thread": 1})
        self.assertEqual(time["min_at"], {"rank": 1, "thread": 0})
        self.assertEqual(region(run, "r")["metrics"]["cycles"]["sum"], 11 * SECOND)
        self.assertIn("estimate", self.run_command("1/run").stdout)

    def test_layout_6_without_a_clock_rate_has_no_time(self):
        run = self.read({0: layout6({1: [Total("r", 1, 50)]}, mhz=0)}, layout=6)
        self.assertEqual(list(region(run, "r")["metrics"]), ["cycles"])

    def test_layout_is_told_by_shape(self):
        run = self.read({0: layout7([Call("r", SECOND)], version="6.0.0.1")}, layout=6)
        self.assertEqual(region(run, "r")["metrics"]["time"]["sum"], 1)

    def test_unescaped_names_and_an_idle_thread(self):
        names = ['say "hi"', 'ends"', 'a",', "dir\\temp\\new", "trail\\", "a\tb", "a\nb", "",
                 b"caf\xe9"]
        expected = [[name] for name in names[:-1]] + [["caf\ufffd"]]
        for content in (layout7([Call(name, 1) for name in names], []),
                        layout6({1: [Total(name, 1, 1) for name in names], 2: []})):
            for variant in (content, b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")):
                self.assertEqual(paths(self.read({0: variant})), expected)

    def test_reformatted_files_give_the_same_summary(self):
        steps = [Call(str(number), number + 1, {"Z": Reads(number, list(range(11))), "A": -number})
                 for number in range(12)]
        threads = [[Call("main", 100 + number, children=steps)] for number in range(11)]
        for content in (layout7(*threads), layout6({9: [Total("r", 2, 8, {"Z": 1, "A": 2})]})):
            document = json.loads(content)
            variants = [json.dumps(document, separators=(",", ":")).encode(),
                        json.dumps(document, indent=2, sort_keys=True).encode(),
                        json.dumps(document, indent=2, sort_keys=True,
                                   separators=(",", ":")).encode(),
                        re.sub(rb':"(-?\d+)"', rb":\1", content),
                        re.sub(rb"\n *", b" \n\n\t", content),
                        b"\xef\xbb\xbf" + json.dumps(document).encode()]
            expected = self.read({0: content})
            for variant in variants:
                self.assertEqual(self.read({0: variant}), expected)

    def test_a_bad_file_adds_nothing(self):
        good = layout7([Call('say "hi"', SECOND), Call("later", SECOND)])
        cut = good[:good.index(b"later")]
        run = self.read({0: good, 1: cut, 2: b"", 3: good + good, 4: cut + good}, status=3)
        self.assertEqual((run["files"], region(run, 'say "hi"')["calls"]), (1, 1))
        second = "a second document starts: the file was written twice"
        self.assertEqual([each["cause"] for each in run["problems"]],
                         ["line 18: the file is cut short", "the file is empty",
                          f"line 27: {second}", f"line 18: {second}"])

    def test_a_long_file(self):
        """It is read in parts, and once more whole where a late part is out of order or bad."""
        steps = [Call("step", 2 * SECOND, {"E": 3}, [Call("inner", SECOND, {"E": 1})])] * 2000
        thread = [Call("main", 5000 * SECOND, {"E": 7000}, steps)]
        content = layout7(thread, thread, thread)
        self.assertGreater(len(content), 2_000_000)
        unordered = content.replace(b'\n    "1":{', b'\n    "5":{')
        gapped = content.replace(b'"4000":{', b'"4444":{')
        self.assertEqual(len({content, unordered, gapped}), 3)
        for text in content, unordered, gapped, content.replace(b"\n", b"\r\n"):
            run = self.read({0: text})
            self.assertEqual(run["locations"], 3)
            self.assertEqual([(each["calls"], each["metrics"]["time_self"]["sum"],
                               each["metrics"]["E"]["sum"]) for each in run["regions"]],
                             [(3, 3000, 21000), (6000, 6000, 18000), (6000, 6000, 6000)])
            step = region(self.read({0: text}, "--per-call"), "main", "step")["metrics"]
            self.assertEqual(pick(step["time_self"], "count", "min", "max"), [6000, 1, 1])

        twice = content.replace(b'"4000":{', b'"7":{')
        run = self.read({0: content[:-99], 1: twice, 2: layout7([Call("r", SECOND)])}, status=3)
        self.assertEqual(paths(run), [["r"]])
        self.assertIn("the file is cut short", run["problems"][0]["cause"])
        self.assertIn("thread 0, region 7", run["problems"][1]["cause"])

    def test_the_names_in_bad_files_count_against_no_limit(self):
        def cut(rank):
            events = {f"E{rank}_{number}": 1 for number in range(400)}
            return layout7([Call("r", SECOND, events)] * 40)[:-99]

        files = {rank: cut(rank) for rank in range(26)}
        write_run(self.scratch / "run", {**files, 26: layout7([Call("good", SECOND)])})
        for ranks in None, 3:
            run, = self.summary("run", ranks=ranks, status=3)["runs"]
            self.assertEqual((paths(run), len(run["problems"])), ([["good"]], 26))

    def test_backups_are_passed_over_but_read_when_named(self):
        content = layout7([Call("r", SECOND)])
        for name in ("rank_000000.json", "rank_000000.json.bak", "rank_000000.json~"):
            self.write(f"run/{name}", content)
        for path in ("run", "run/rank_000000.json.bak"):
            self.assertEqual(region(self.summary(path)["runs"][0], "r")["calls"], 1)


if __name__ == "__main__":
    harness.main()
