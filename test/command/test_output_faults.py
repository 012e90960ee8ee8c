"""A full disk, a closed pipe and SIGTERM leave the old output of every subcommand as it was."""

import harness
from every_command import COMMANDS, Command
from test_faults import terminated


class EveryCommand(harness.TestCase):
    def assert_survives(self, name, ranks):
        command = Command(self, name, ranks, "fail_io")
        faults = {}
        if command.clean.stdout:
            faults["closed-pipe"] = ((1,), "standard output: Broken pipe")
        if command.new:
            faults["full"] = ((1,), "No space left on device")
            faults["terminate-writing"] = (terminated(ranks), "ended by SIGTERM")
        self.assertTrue(faults, name)
        for fault, (statuses, cause) in faults.items():
            with self.subTest(name, fault=fault):
                result = command.run({"FAULT": fault})
                self.assertIn(result.status, statuses, result.stderr)
                self.assertIn(cause, result.stderr)
                command.assert_untouched()

    def test_alone(self):
        for name in COMMANDS:
            self.assert_survives(name, None)

    def test_on_four_ranks(self):
        """The commands whose other ranks take part in the writing."""
        for name in ("writers", "papi_detail", "combine", "remap", "merge", "square"):
            self.assert_survives(name, 4)


if __name__ == "__main__":
    harness.main()
