"""parprofsum papi-hl-output-writer. Every expected value is worked out by hand."""

import json
import os
import shutil

import harness
from papi_files import Call, Reads, Total, layout6, layout7, write_run

COMMAND = "papi-hl-output-writer"
SECOND = 10**9
MODES = [("--type", kind, "--notation", notation)
         for kind in ("summary", "detail") for notation in ("derived", "raw")]


def spelled(document):
    return json.dumps(document, indent=4, ensure_ascii=False)


class WriterTest(harness.TestCase):
    def measure(self, *files):
        shutil.rmtree(self.scratch / "papi_hl_output", ignore_errors=True)
        write_run(self.scratch / "papi_hl_output", dict(enumerate(files)))

    def output(self, *args, **options):
        return json.loads(self.run_command(COMMAND, *args, **options).stdout)

    def first_call(self):
        return self.output("--type", "detail")["ranks"]["0"]["threads"]["0"]["regions"]["0"]

    def assert_writes(self, name, document, *args):
        result = self.run_command(COMMAND, *args)
        self.assertEqual(result.stdout, spelled(document) + "\n")
        self.assertEqual((self.scratch / name).read_bytes(), spelled(document).encode())


class Output(WriterTest):
    def measure_two_ranks(self):
        def call(seconds, **more):
            return Call("solve", seconds * SECOND, {
                "Z": seconds, "PAPI_TOT_INS": 300, "PAPI_TOT_CYC": 100 * seconds,
                "PAPI_FP_OPS": 10**7, "perf::TASK-CLOCK": SECOND // 2}, **more)

        self.measure(layout7([call(1, children=[Call("é\x1b", 5 * 10**6 + 1)])]),
                     layout7([call(2)]))

    def test_summary_derived(self):
        self.measure_two_ranks()
        self.assert_writes("papi_sum.json", {
            "solve": {"Region count": 2, "Real time in s": 2.0, "CPU time in s": 1.0, "IPC": 2.0,
                      "MFLOPS/s": 6.67, "Z": {"total": 3, "min": 1, "median": 1.5, "max": 2},
                      "Number of ranks": 2, "Number of threads per rank": 1},
            "é\x1b": {"Region count": 1, "Real time in s": 0.01}})

    def test_summary_raw_is_over_single_calls(self):
        self.measure(layout7([Call("odd", time, cycles=4) for time in (9, 1, 2)]
                             + [Call("even", time, cycles=4) for time in (1, 3)]))
        self.assert_writes("papi_sum.json", {
            "odd": {"region_count": 3, "cycles": {"total": 12, "min": 4, "median": 4, "max": 4},
                    "real_time_nsec": {"total": 12, "min": 1, "median": 2, "max": 9}},
            "even": {"region_count": 2, "cycles": {"total": 8, "min": 4, "median": 4.0, "max": 4},
                     "real_time_nsec": {"total": 4, "min": 1, "median": 2.0, "max": 3}},
        }, "--notation", "raw", "--format", "json")

    def test_detail(self):
        content = layout7([], [Call("r", Reads(2 * SECOND, [SECOND // 2]), {
            "E": Reads(7, [3]), "PAPI_DP_OPS": Reads(10**7, [10**6])})])
        self.measure(content)
        threads = json.loads(content)["threads"]
        self.assert_writes("papi.json", {"ranks": {"0": {"threads": threads}}},
                           "--type", "detail", "--notation", "raw")
        call = {"name": "r", "Real time in s": {"region_value": 2.0, "read_1": 0.5},
                "Double precision MFLOPS/s": {"region_value": 5.0, "read_1": 2.0},
                "E": {"region_value": 7.0, "read_1": 3.0}}
        threads = {"1": {"regions": {"0": call}}}
        self.assert_writes("papi.json", {"ranks": {"0": {"threads": threads}}}, "--type=detail")

    def test_same_bytes_on_any_number_of_ranks(self):
        self.measure(*(layout7([Call(f"r{call % 3}", rank * 10**7 + call, {f"E{rank % 2}": call})
                                for call in range(rank + 1)]) for rank in range(5)))
        for mode in MODES[1:3]:
            self.assert_same_on_ranks(COMMAND, *mode)

    def test_source_options(self):
        write_run(self.scratch / "run", {0: layout7([Call("a", 1)]), 7: layout7([Call("b", 1)])})
        self.assertEqual(list(self.output("--source", "run")), ["a", "b"])
        self.assertEqual(list(self.output("--source_dir", "run")), ["a", "b"])
        one = "--source_file", "run/rank_000007.json"
        self.assertEqual(list(self.output(*one)), ["b"])
        self.assertEqual(list(self.output(*one, "--type", "detail")["ranks"]), ["run/rank_000007"])

    def test_link_with_the_name_of_the_script(self):
        self.measure(layout7([Call("r", 1)]))
        link = self.scratch / "papi_hl_output_writer.py"
        link.symlink_to(harness.PARPROFSUM)
        self.assertEqual(self.run_command(program=link).stdout, self.run_command(COMMAND).stdout)

    def test_the_input_is_never_replaced(self):
        source = self.write("papi.json", layout7([Call("r", 1)]))
        before = source.read_bytes()
        result = self.run_command(COMMAND, "--source_file", source, "--type", "detail", status=1)
        self.assertIn("it is an input", result.stderr)
        self.assertEqual(source.read_bytes(), before)

    def test_a_directory_is_no_source_file(self):
        self.measure(layout7([Call("r", 1)]))
        result = self.run_command(COMMAND, "--source_file", "papi_hl_output", status=1)
        self.assertIn("--source_dir", result.stderr)

    def test_a_fifo_in_the_file_s_place_is_refused(self):
        self.measure(layout7([Call("r", 1)]))
        os.mkfifo(self.scratch / "papi_sum.json")
        self.assertIn("not a regular file", self.run_command(COMMAND, status=1).stderr)

    def test_a_failure_to_print_leaves_no_file(self):
        self.measure(layout7([Call("r", 1)]))
        self.run_command("-c", f'"$0" {COMMAND} >/dev/full', harness.PARPROFSUM, program="sh",
                         status=1)
        self.assertEqual([path.name for path in self.scratch.iterdir()], ["papi_hl_output"])

    def test_usage(self):
        self.assertIn("--source_file", self.run_command(COMMAND, "--help").stdout)
        for args in (["--type", "all"], ["--notation", "x"], ["--format", "csv"], ["--source"],
                     ["--what"], ["run"], ["--source_dir", "a", "--source_file", "b"]):
            self.assertIn(args[-1] if len(args) < 3 else "not both",
                          self.run_command(COMMAND, *args, status=2).stderr)


class Definitions(WriterTest):
    def test_real_time_is_the_longest_call_and_rates_are_per_thread(self):
        call = Call("r", SECOND, {"PAPI_FP_OPS": 10**9})
        self.measure(layout7([call]), layout7([call], [call]))
        self.assertEqual(self.output()["r"], {
            "Region count": 3, "Real time in s": 1, "MFLOPS/s": 1000, "Number of ranks": 2,
            "Number of threads per rank": 1})

    def test_recursive_calls_all_count(self):
        self.measure(layout7([Call("r", 2, children=[Call("r", 1)])]))
        self.assertEqual(self.output("--notation", "raw")["r"]["real_time_nsec"]["total"], 3)


class Corrections(WriterTest):
    def two_calls(self, event, values, **options):
        self.measure(layout7([Call("r", 1, {event: value}) for value in values], **options))
        return self.output()["r"]

    def test_rates_use_unrounded_time(self):
        for milliseconds, rate in ((14, 71.43), (4, 250)):
            self.measure(layout7([Call("r", milliseconds * 10**6, {"PAPI_FP_OPS": 10**6})]))
            self.assertEqual(self.output()["r"]["MFLOPS/s"], rate)
            self.assertEqual(self.first_call()["MFLOPS/s"], rate)

    def test_event_with_name_in_its_name(self):
        self.measure(layout7([Call("r", 1, {"sde:::name": 7})]))
        self.assertEqual(self.output()["r"]["sde:::name"], 7)

    def test_negative_maximum(self):
        self.assertEqual(self.two_calls("E", (-5, -3))["E"]["max"], -3)

    def test_large_values_are_exact(self):
        big = 2**62 + 1
        self.assertEqual(self.two_calls("E", (Reads(big, [1]), big))["E"],
                         {"total": 2 * big, "min": big, "median": big, "max": big})
        self.assertEqual(self.first_call()["E"], {"region_value": big, "read_1": 1})

    def test_total_of_any_component(self):
        self.assertEqual(self.two_calls("E", (10, 30), components={"E": "sde"})["E"]["total"], 40)

    def test_instant_cpu_time(self):
        event = "perf::TASK-CLOCK"
        summary = self.two_calls(event, (SECOND, 2 * SECOND), instant=[event])
        self.assertEqual(summary["CPU time in s"], {"min": 1, "median": 1.5, "max": 2})

    def test_events_differ_between_ranks(self):
        self.measure(layout7([Call("r", 1, {"PAPI_TOT_CYC": 100, "PAPI_TOT_INS": 200})]),
                     layout7([Call("r", 1, {"PAPI_TOT_CYC": 100, "E": 4})]))
        summary = self.output()["r"]
        self.assertEqual(summary["IPC"], 2)
        self.assertEqual(summary["E"], {"total": 4, "min": 4, "median": 4, "max": 4})

    def test_undefined_rates(self):
        self.measure(layout7([Call("r", 0, {"PAPI_TOT_INS": 5, "PAPI_TOT_CYC": 0,
                                            "PAPI_FP_OPS": 5})]))
        for values in (self.output()["r"], self.first_call()):
            self.assertEqual((values["IPC"], values["MFLOPS/s"]), ("n/a", "n/a"))

    def test_true_names(self):
        names = ['say "hi"', "dir\\temp", "a\nb"]
        self.measure(layout7([Call(name, 1) for name in names + [b"caf\xe9"]]))
        self.assertEqual(list(self.output()), names + ["caf\ufffd"])

    def test_other_files_are_passed_over(self):
        content = layout7([Call("r", 1)])
        self.measure(content)
        expected = [self.output(*mode) for mode in MODES]
        for name in ("notes.txt", "rank_000000.json.bak", "papi_sum.json", "a_b/rank_000001.json"):
            self.write(f"papi_hl_output/{name}", content)
        self.assertEqual([self.output(*mode) for mode in MODES], expected)

    def test_a_bad_file_is_named_and_left_out(self):
        content = layout7([Call("r", 1)])
        self.measure(content)
        expected = [self.run_command(COMMAND, *mode).stdout for mode in MODES]
        self.measure(content, content[:-9])
        for mode, output in zip(MODES, expected):
            result = self.run_command(COMMAND, *mode, status=3, ranks=2)
            self.assertEqual(result.stdout, output)
            self.assertRegex(result.stderr, r"rank_000001\.json.*cut short")

    def test_two_files_for_one_rank(self):
        self.measure(layout7([Call("r", 1)]), layout7([Call("r", 1)]))
        self.write("papi_hl_output/rank_1.json", layout7([Call("r", 1)]))
        for mode in MODES:
            self.assertIn("rank_1.json", self.run_command(COMMAND, *mode, status=3).stderr)
        self.assertEqual(self.output(status=3)["r"]["Region count"], 2)

    def test_no_usable_input_writes_nothing(self):
        (self.scratch / "empty").mkdir()
        write_run(self.scratch / "old", {0: layout6({1: [Total("r", 1, 1)]})}, layout=6)
        kept = self.write("papi.json", "kept")
        for source, cause in (("absent", "absent"), ("empty", "rank_"), ("old", "parprofsum DIR")):
            for mode in MODES:
                result = self.run_command(COMMAND, "--source", source, *mode, status=1)
                self.assertIn(cause, result.stderr)
                self.assertEqual(result.stdout, "")
        self.assertEqual(sorted(path.name for path in self.scratch.iterdir()),
                         ["empty", "old", "papi.json"])
        self.assertEqual(kept.read_text(), "kept")


if __name__ == "__main__":
    harness.main()
