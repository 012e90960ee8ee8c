"""The shared library, through an application that knows only the public header."""

import re

import harness
import small_run

CLIENT = harness.BUILD / "test/library/client"

WALK = """\
run run
metric time (s)
metric PAPI_TOT_INS ()
region /main/solve: calls 8, max 6 at 3, instructions 24000000000, ipc 1.5, hidden nan
problem run/rank_000004.json
"""


class Library(harness.TestCase):
    def setUp(self):
        super().setUp()
        small_run.write(self.scratch / "run")
        self.write("run/rank_000004.json", "{")

    def expected(self):
        options = ["--region=solve", "--metric=time", "--metric=PAPI_TOT_INS", "--metric=ipc"]
        return WALK + self.run_command("run", "-fjson", *options, status=3).stdout

    def test_each_half_of_a_job_works_on_its_own(self):
        self.run_command("run", "even", "nowhere", "odd", program=CLIENT, ranks=5)
        self.assertEqual((self.scratch / "even").read_text(), self.expected())
        self.assertRegex((self.scratch / "odd").read_text(), "^failed: (?s:.*)nowhere")

    def test_alone_without_mpi(self):
        result = self.run_command("run", "out", program=CLIENT)
        self.assertEqual((result.stdout, result.stderr), ("", ""))
        self.assertEqual((self.scratch / "out").read_text(), self.expected())

    def test_the_application_may_have_a_decimal_comma(self):
        self.write("comma.def", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\n'
                   "END LC_NUMERIC\n")
        self.run_command("-c", "localedef -c -i ./comma.def ./comma", program="sh", status=None)
        if not (self.scratch / "comma/LC_NUMERIC").exists():
            self.skipTest("cannot make a locale")
        self.run_command("run", "out", program=CLIENT,
                         env={"LOCPATH": self.scratch, "LC_NUMERIC": "comma", "LC_ALL": None})
        self.assertEqual((self.scratch / "out").read_text(),
                         self.expected().replace("ipc 1.5", "ipc 1,5"))

    def test_only_the_header_is_exported(self):
        header = (harness.ROOT / "include/parprofsum.h").read_text()
        symbols = self.run_command("-D", "--defined-only", harness.BUILD / "src/libparprofsum.so",
                                   program="nm").stdout
        self.assertEqual(set(re.findall(r" ([^_ ]\w+)$", symbols, re.MULTILINE)),
                         set(re.findall(r"(parprofsum_\w+)\(", header)))


if __name__ == "__main__":
    harness.main()
