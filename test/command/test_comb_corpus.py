"""Recorded Comb runs, against Comb's own summaries and what combine_output.lua wrote."""

import re
import shutil

import harness

SETS = harness.CORPUS / "comb"
TIMER = re.compile(r"(\S+): +num (\d+) (sum|avg) (\S+) s min (\S+) s max (\S+) s")

# The subcommand's message, and the count and sum of pre-comm that remain.
FAULTS = {
    "fault-cut-between-lines": ("run.1: rank 1 lacks bench-comm", 4, 10),
    "fault-cut-inside-line": ("run.1: line 5: the file is cut short", 2, 3),
    "fault-empty-file": ("run.1: the file is empty", 2, 3),
    "fault-header-differs": ("run.1: line 3: the header has 'OMP num threads 2'", 2, 3),
    "fault-missing-rank": ("2 of 4 ranks are missing: 2-3", 4, 10),
    "fault-no-suffix": ("", 4, 10),
    "fault-repeated-test": ("run.0: line 6: the title 'Starting test A' is repeated", 0, 0),
    "fault-rerun-with-glob": ("", 4, 10),
    "fault-same-file-twice": ("", 2, 3),
    "fault-stray-line": ("", 4, 10),
}


def pool(rows):
    """Rows of (test, timer, count, sum, min, max), with a test's copy_sync timers as one."""
    pooled = {}
    for test, timer, count, total, least, most in rows:
        key = test, re.sub(r"-\d+-\d+-\d+$", "", timer)
        before = pooled.get(key, (0, 0, least, most))
        pooled[key] = (before[0] + count, before[1] + total, min(before[2], least),
                       max(before[3], most))
    return pooled


def rows_of_text(path):
    for test in path.read_text().replace("\nComm ", " Comm ").split("\nStarting ")[1:]:
        for name, count, kind, value, least, most in TIMER.findall(test):
            yield (test.splitlines()[0], name, int(count),
                   float(value) * (int(count) if kind == "avg" else 1), float(least), float(most))


def rows_of_run(run):
    for each in run["regions"]:
        path, metrics = each["path"], each["metrics"]
        if len(path) > 1:
            yield (path[0], path[-1], each["calls"], metrics["time"]["sum"],
                   metrics["shortest_call"]["min"], metrics["longest_call"]["max"])


@harness.needs_corpus
class Corpus(harness.TestCase):
    def copy(self, name):
        """Copies a set's inputs, and returns their paths."""
        (self.scratch / name).mkdir()
        return [shutil.copyfile(path, self.scratch / name / path.name).relative_to(self.scratch)
                for path in sorted((SETS / name / "input").iterdir())]

    def assert_agree(self, rows, reference):
        got, wanted = pool(rows), pool(rows_of_text(reference))
        self.assertTrue(wanted)
        self.assertEqual(got.keys(), wanted.keys())
        for key, (count, total, least, most) in wanted.items():
            self.assertEqual((got[key][0], *got[key][2:]), (count, least, most), key)
            self.assertAlmostEqual(got[key][1], total, delta=count * 1.5e-9, msg=key)

    def test_recordings_agree_with_combs_summaries(self):
        summaries = sorted(SETS.glob("proc-*/input/Comb_??_summary"))
        self.assertEqual(len(summaries), 7)
        for name in {path.parts[-3] for path in summaries}:
            self.assertEqual(self.run_command("combine-output", *self.copy(name)).stderr, "")
        runs = {run["name"]: run for run in self.summary(".")["runs"]}
        self.assertEqual(len(runs), len(summaries))
        for path in summaries:
            name = f"{path.parts[-3]}/{path.name[:7]}"
            with self.subTest(name):
                self.assert_agree(rows_of_run(runs[name]), path)
                self.assert_agree(rows_of_text(self.scratch / f"{name}_combined"), path)

    def test_the_scripts_bytes_where_it_is_right(self):
        written = [*SETS.glob("sepout-*/expected/lua.written/*"),
                   *SETS.glob("proc-sum-4ranks/expected/lua-renamed.written/*")]
        self.assertEqual(len(written), 4)
        for path in written:
            name = path.parts[-4]
            with self.subTest(name):
                self.run_command("combine-output", *self.copy(name))
                output = self.scratch / name / path.name.replace("_proc_", "_")
                self.assertEqual(output.read_bytes(), path.read_bytes())
                self.assert_agree(rows_of_run(self.summary(name)["runs"][0]), path)

    def test_faults(self):
        self.assertEqual(sorted(FAULTS), sorted(path.name for path in SETS.glob("fault-*")))
        for name, (message, count, total) in FAULTS.items():
            with self.subTest(name):
                files = self.copy(name) * (2 if name == "fault-same-file-twice" else 1)
                status = 1 if count == 0 else 3 if message else 0
                said = self.run_command("combine-output", *files, status=status).stderr
                self.assertIn(message, said)
                self.assertEqual(bool(said), bool(message))
                outputs = list((self.scratch / name).glob("*combined"))
                self.assertEqual([pool(rows_of_text(path))["test A", "pre-comm"][:2]
                                  for path in outputs], [(count, total)] if count else [])
                self.check_natively(name, files)

    def check_natively(self, name, files):
        message, count, total = FAULTS[name]
        if name in ("fault-cut-inside-line", "fault-empty-file", "fault-repeated-test"):
            status = 3 if count else 1
            self.assertIn(message, self.run_command(*files, status=status).stderr)
            return
        run, = self.summary(*files)["runs"]
        # A summary of timers does not compare headers.
        wanted = (4, 10) if name == "fault-header-differs" else (count, total)
        self.assertEqual(pool(rows_of_run(run))["test A", "pre-comm"][:2], wanted)
        if name == "fault-missing-rank":
            self.assertIn(message + ".", [finding["message"] for finding in run["findings"]])
        if name == "fault-cut-between-lines":
            self.assertEqual(harness.region(run, "test A", "bench-comm")["ranks"], 1)
            self.assertRegex(run["notes"][0], "Rank 1 lacks bench-comm.* run.1 may be cut")

    def test_same_bytes_on_any_number_of_ranks(self):
        files = [path for each in sorted(SETS.glob("*/input"))
                 for path in self.copy(each.parent.name) if "combined" not in path.name]
        self.assert_same_on_ranks(*files, "-f", "json", ranks=(1, 2, 7), status=3)
        results = []
        for ranks in (None, 1, 2, 7):
            said = self.run_command("combine-output", *files, ranks=ranks, status=3).stderr
            outputs = {path: path.read_bytes() for path in self.scratch.glob("*/*combined")}
            results.append(([line for line in said.splitlines() if "parprofsum:" in line], outputs))
            for path in outputs:
                path.unlink()
        self.assertEqual(len(results[0][1]), 19)
        self.assertEqual(results[1:], results[:1] * 3)
        for path in files:
            original = SETS / path.parent / "input" / path.name
            self.assertEqual((self.scratch / path).read_bytes(), original.read_bytes())


if __name__ == "__main__":
    harness.main()
