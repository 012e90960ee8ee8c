"""parprofsum and parprofsum-after under a real Slurm, which this file starts around itself."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import harness
import small_run

AFTER = harness.ROOT / "scripts" / "parprofsum-after"
PROGRAM = shlex.quote(str(harness.PARPROFSUM))
NAMESPACES = ["unshare", "--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
INSIDE = "PARPROFSUM_TEST_CLUSTER"
ENVIRONMENT = {"PARPROFSUM": harness.PARPROFSUM, "ASAN_OPTIONS": "detect_leaks=0",
               "OMPI_MCA_orte_execute_quiet": None,
               # The only interface in the cluster's namespace, and one that Open MPI passes over.
               "OMPI_MCA_oob_tcp_if_include": "lo"}


class Slurm(harness.TestCase):
    def setUp(self):
        super().setUp()
        small_run.write(self.scratch / "run")

    def call(self, program, *args, **options):
        return self.run_command(*args, program=program, env=ENVIRONMENT, **options)

    def batch(self, script, *options):
        return self.call("sbatch", "--parsable", "--output=job.log", *options,
                         f"--wrap={script}").stdout.strip()

    def wait_until(self, condition):
        deadline = time.monotonic() + harness.TIMEOUT_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.call("squeue").stdout)
            time.sleep(0.1)

    def state(self, job):
        text = self.call("scontrol", "show", "job", job).stdout
        fields = dict(word.split("=", 1) for word in text.split() if "=" in word)
        return fields["JobState"], fields["ExitCode"]

    def outcome(self, job):
        self.wait_until(lambda: self.state(job)[0] not in ("PENDING", "RUNNING", "COMPLETING"))
        return self.state(job)

    def assert_solve(self, text, ranks=4, seconds=12):
        """Parsing also shows that the summary was written only once."""
        run, = json.loads(text)["runs"]
        solve = harness.region(run, "main", "solve")["metrics"]["time"]
        self.assertEqual((run["ranks"], solve["sum"]), (ranks, seconds))
        return run

    def assert_batch_summarises(self, launcher):
        job = self.batch(f"{launcher} {PROGRAM} run -f json >out.json", "--ntasks=3")
        self.assertEqual(self.outcome(job), ("COMPLETED", "0:0"),
                         (self.scratch / "job.log").read_text())
        self.assert_solve((self.scratch / "out.json").read_text())

    def test_srun_with_pmix(self):
        result = self.call("srun", "--mpi=pmix", "-n3", harness.PARPROFSUM, "run", "-fjson")
        self.assert_solve(result.stdout)

    def test_mpirun_inside_sbatch(self):
        self.assert_batch_summarises(shlex.quote(harness.MPIEXEC))

    def test_no_launcher_inside_sbatch(self):
        self.assert_batch_summarises("")

    def test_tasks_that_mpi_does_not_join_write_nothing(self):
        kept = self.write("out.json", "earlier")
        result = self.call("srun", "--mpi=none", "-n2", harness.PARPROFSUM, "run", "-oout.json",
                           status=1)
        self.assertEqual(result.stderr.count("--mpi=pmix"), 1, result.stderr)
        self.assertEqual((result.stdout, kept.read_text()), ("", "earlier"))

    def test_one_task_needs_no_mpi(self):
        result = self.call("srun", "--mpi=none", "-n1", harness.PARPROFSUM, "run", "-fjson")
        self.assert_solve(result.stdout)

    def test_after_a_killed_job(self):
        job = self.batch("mkdir 'my run'; cp run/rank_00000[012].json 'my run'; "
                         "head -c 300 run/rank_000003.json >'my run/rank_000003.json'; "
                         "touch written; exec sleep 600")
        post = self.call(AFTER, "--ntasks=2", job, "--", "my run").stdout.strip()
        self.wait_until((self.scratch / "written").exists)
        self.assertEqual(self.state(post)[0], "PENDING")
        self.call("scancel", job)
        self.assertEqual(self.outcome(job)[0], "CANCELLED")
        self.assertEqual(self.outcome(post), ("FAILED", "3:0"))

        def output(extension):
            return (self.scratch / f"parprofsum-{job}.{extension}").read_text()

        self.assert_solve(output("json"), ranks=3, seconds=6)
        self.assertIn("Incomplete", output("txt"))
        self.assertIn("my run/rank_000003.json", output("log"))

    def test_a_job_submits_its_own_summary(self):
        job = self.batch(f'{shlex.quote(str(AFTER))} "$SLURM_JOB_ID" -- run >post', "--ntasks=3")
        self.assertEqual(self.outcome(job), ("COMPLETED", "0:0"))
        post = (self.scratch / "post").read_text().strip()
        self.assertEqual(self.outcome(post), ("COMPLETED", "0:0"))
        self.assert_solve((self.scratch / f"parprofsum-{job}.json").read_text())

    def test_wrong_usage_submits_nothing(self):
        for args in ([], ["7"], ["7", "--"], ["--", "run"], ["", "--", "run"], ["x", "--", "run"]):
            with self.subTest(args):
                result = self.call(AFTER, *args, status=2)
                self.assertIn("--help", result.stderr)
                self.assertEqual(result.stdout, "")


def obstacle():
    """Why no cluster can be started here, or None."""
    launcher = subprocess.run([harness.MPIEXEC, "--version"], capture_output=True, text=True)
    if "Open MPI" not in launcher.stdout and "OpenRTE" not in launcher.stdout:
        return "these tests are for Open MPI"
    if os.geteuid() != 0:
        return "starting Slurm needs root"
    for program in ("slurmctld", "slurmd", "sbatch", "unshare", "ip", "hostname"):
        if not shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin"):
            return f"{program} is not installed"
    probe = subprocess.run([*NAMESPACES, "ip", "link", "set", "lo", "up"], capture_output=True,
                           text=True)
    return f"no namespaces: {probe.stderr.strip()}" if probe.returncode else None


def restart_inside_cluster():
    reason = obstacle()
    if reason:
        print(f"skipped: {reason}")
        sys.exit(harness.SKIPPED)
    # The tests may themselves be a job of another cluster.
    variables = {name: value for name, value in os.environ.items()
                 if not name.startswith(("SLURM_", "SBATCH_", "SRUN_"))}
    command = [*NAMESPACES, str(Path(__file__).with_name("with-slurm")), sys.executable, *sys.argv]
    os.execvpe(command[0], command, {**variables, INSIDE: "1"})


if __name__ == "__main__":
    if INSIDE not in os.environ:
        restart_inside_cluster()
    harness.main()
