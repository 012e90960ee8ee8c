"""A fault ends the command with its status and its cause, and leaves no half-written file."""

import os
import signal
import unittest

import harness
from papi_files import Call, layout7, write_run

TEAMS = (None, 4)
OUTPUTS = ("out.json", "out.csv")
VICTIM = "rank_000005.json"
SANITIZED = b"__asan_init" in harness.PARPROFSUM.read_bytes()


def profile(rank):
    return layout7([Call("main", 1000 * (rank + 2), {"PAPI_TOT_INS": 90}, [Call("solve", 500)])])


class FaultCase(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.restore()

    def restore(self):
        write_run(self.scratch / "run", {rank: profile(rank) for rank in range(8)})
        for name in OUTPUTS:
            self.write(f"out/{name}", "old")

    def outputs(self):
        return {path.name: path.read_text() for path in (self.scratch / "out").iterdir()}

    def assert_untouched(self):
        self.assertEqual(self.outputs(), dict.fromkeys(OUTPUTS, "old"))

    def run_with(self, variables, *args, library="fail_io", **options):
        """Through env, so that the library is in the ranks and not in the launcher."""
        words = [f"{name}={value}" for name, value in variables.items()]
        inherited = os.environ.get("LD_PRELOAD", "")
        words += [f"LD_PRELOAD={harness.BUILD}/test/command/{library}.so {inherited}",
                  "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0", harness.PARPROFSUM]
        return self.run_command(*words, *args, program="env", **options)

    def summarise(self, variables, *args, **options):
        outputs = [word for name in OUTPUTS for word in ("-o", f"out/{name}")]
        return self.run_with(variables, "run", *outputs, *args, **options)


class Input(FaultCase):
    def assert_left_out(self, fault, cause, name=VICTIM, prepare=lambda: None):
        for ranks, args, status in ((None, (), 3), (None, ("--strict",), 1), (4, (), 3)):
            with self.subTest(ranks=ranks, args=args):
                self.restore()
                prepare()
                result = self.summarise({"FAULT": fault, "FAULT_NAME": name}, *args, ranks=ranks,
                                        status=status)
                self.assertRegex(result.stderr, f"{name}: .*{cause}")
                if status == 1:
                    self.assert_untouched()
                else:
                    self.assertEqual(set(self.outputs()), set(OUTPUTS))
                    self.assertIn(name, self.outputs()["out.json"])

    def write_half(self):
        content = profile(5)
        self.write(f"run/{VICTIM}", content[:len(content) // 2])
        self.write("rest", content[len(content) // 2:])

    def test_file_that_vanishes_after_the_listing(self):
        self.assert_left_out("vanish", "No such file")

    def test_file_that_vanishes_from_its_server_while_open(self):
        self.assert_left_out("stale", "Stale file handle")

    def test_unreadable_file(self):
        self.assert_left_out("deny", "Permission denied")

    def test_unreadable_folder(self):
        write_run(self.scratch / "run" / "private", {0: profile(0)})
        self.assert_left_out("deny", "Permission denied", "private")

    def test_file_that_grows_after_its_end_was_seen(self):
        self.assert_left_out("grow-late", "(cut short|ends|truncated)", prepare=self.write_half)

    def test_file_that_grows_between_reads_is_read_whole(self):
        self.summarise({})
        whole = self.outputs()
        for ranks in TEAMS:
            self.restore()
            self.write_half()
            self.summarise({"FAULT": "grow", "FAULT_NAME": VICTIM}, ranks=ranks)
            self.assertEqual(self.outputs(), whole)

    def test_links_and_fifos_named_like_profiles(self):
        run = self.scratch / "run"
        (run / "rank_000008.json").symlink_to("nowhere")
        (run / "rank_000009.json").symlink_to("rank_000009.json")
        os.mkfifo(run / "rank_000010.json")
        (run / "circle").symlink_to(".")
        for ranks in TEAMS:
            self.restore()
            self.summarise({}, "--strict", ranks=ranks, status=1)
            self.assert_untouched()
            said = self.summarise({}, ranks=ranks, status=3).stderr
            self.assertRegex(said, "rank_000008.json: .*No such file")
            self.assertRegex(said, "rank_000009.json: .*Too many levels of symbolic links")
            self.assertRegex(said, "rank_000010.json: .*not a regular file")
            self.assertNotIn("circle", said)


class Output(FaultCase):
    def assert_fails(self, fault, message):
        for ranks in TEAMS:
            self.assertIn(message, self.summarise({"FAULT": fault}, ranks=ranks, status=1).stderr)
            self.assert_untouched()

    def test_full_disk(self):
        self.assert_fails("full", "cannot write out/out.json: No space left on device")

    def test_closed_pipe(self):
        self.assert_fails("closed-pipe", "Broken pipe")


class Signals(FaultCase):
    def test_while_writing(self):
        for ranks in TEAMS:
            result = self.summarise({"FAULT": "terminate-writing"}, ranks=ranks, status=None)
            # Open MPI's launcher reports a signal as a shell does, and MPICH's by its number.
            self.assertIn(result.status, (143, 15) if ranks else (-signal.SIGTERM,))
            self.assertEqual(result.stderr.count("parprofsum: ended by SIGTERM\n"), 1)
            self.assert_untouched()

    def test_while_reading(self):
        fault = {"FAULT": "terminate-reading", "FAULT_NAME": VICTIM}
        self.assertIn("ended by SIGTERM", self.summarise(fault, status=-signal.SIGTERM).stderr)
        self.assertNotEqual(self.summarise(fault, ranks=4, status=None).status, 0)
        self.assert_untouched()

    def test_an_ignored_signal_stays_ignored(self):
        before = signal.signal(signal.SIGTERM, signal.SIG_IGN)
        self.addCleanup(signal.signal, signal.SIGTERM, before)
        self.summarise({"FAULT": "terminate-writing"})
        self.assertIn("solve", self.outputs()["out.csv"])


@unittest.skipIf(SANITIZED, "AddressSanitizer has its own allocator")
class Memory(FaultCase):
    def assert_survives(self, ranks, rank, trials):
        """Each failure is reported, or is made up for and changes nothing."""
        def attempt(number, status):
            self.restore()
            return self.summarise({"FAULT_ALLOCATION": number, "FAULT_RANK": rank}, ranks=ranks,
                                  library="fail_allocation", status=status)

        clean = (attempt(0, 0).stdout, self.outputs())
        count = int((self.scratch / "allocations").read_text())
        failures = 0
        # The first few are those of the options, before any other agreement among the ranks.
        for number in sorted({1, 2, *range(count, 0, -max(1, count // trials))}):
            with self.subTest(allocation=number):
                result = attempt(number, None)
                if result.status == 0:
                    self.assertEqual((result.stdout, self.outputs()), clean)
                else:
                    failures += 1
                    self.assertEqual(result.status, 1, result.stderr)
                    self.assertIn("memory", result.stderr)
                    self.assert_untouched()
        self.assertGreater(failures, 0)

    def test_alone(self):
        self.assert_survives(None, 0, 50)

    def test_on_the_first_of_four_ranks(self):
        self.assert_survives(4, 0, 3)

    def test_on_another(self):
        self.assert_survives(4, 2, 3)


if __name__ == "__main__":
    harness.main()
