"""A rank that is done takes over files from a slow neighbour, and no result changes."""

import json
import os

import arbor_files
import harness
import hpcrun_files
import small_run
from every_command import preloaded
from papi_files import write_run

FILES = 120


def papi_run(directory):
    """Every extreme is tied, so that an order of reading would show in its location."""
    write_run(directory, {rank: small_run.rank_file(60 if rank == 50 else 2 + rank % 3)
                          for rank in range(FILES)})


class Sharing(harness.TestCase):
    def with_slow_rank(self, *args, ranks, slow, status=0):
        """Returns the output, which must be one process's, and each open's (rank, file)."""
        log = self.write("opens", "")
        launched = self.run_command(*preloaded("slow_rank", {"SLOW_RANK": slow}), "run", *args,
                                    program="env", ranks=ranks, status=status)
        self.assertEqual(launched.stdout, self.run_command("run", *args, status=status).stdout)
        opens = [line.split() for line in log.read_text().splitlines()]
        return launched.stdout, [(int(rank), name) for rank, name in opens]

    def assert_helped(self, opens, ranks, slow):
        self.assertLess(sum(rank == slow for rank, _ in opens), len(opens) // ranks)

    def test_any_rank_is_helped_and_each_file_is_opened_once(self):
        papi_run(self.scratch / "run")
        for ranks, slow, form in (2, 0, "json"), (2, 1, "html"), (3, 1, "html"), (4, 3, "json"):
            with self.subTest(ranks=ranks, slow=slow):
                _, opens = self.with_slow_rank("-f", form, "--opens=1", ranks=ranks, slow=slow)
                self.assert_helped(opens, ranks, slow)
                self.assertEqual(sorted(name for _, name in opens),
                                 sorted(os.listdir(self.scratch / "run")))

    def test_the_helper_is_far_from_the_slow_rank(self):
        papi_run(self.scratch / "run")
        _, opens = self.with_slow_rank("-fjson", "--opens=1", ranks=6, slow=0)
        self.assertIn((3, "rank_000019.json"), opens)

    def test_files_that_threads_have_begun_are_not_handed_over(self):
        write_run(self.scratch / "run", dict.fromkeys(range(800), small_run.rank_file(2)))
        _, opens = self.with_slow_rank("-fjson", ranks=2, slow=0)
        self.assert_helped(opens, 2, 0)
        self.assertEqual(len(opens), 800)

    def test_several_runs_and_a_bad_file(self):
        for name in "abc":
            papi_run(self.scratch / "run" / name)
        self.write("run/b/rank_000055.json", "{")
        output, opens = self.with_slow_rank("-fjson", "--opens=1", ranks=2, slow=0, status=3)
        self.assertEqual([run["files"] for run in json.loads(output)["runs"]],
                         [FILES, FILES - 1, FILES])
        self.assertIn((1, "rank_000055.json"), opens[:-FILES])

    def test_duplicate_among_the_files_taken_over_is_left_out(self):
        papi_run(self.scratch / "run")
        self.write("run/rank_58.json", small_run.rank_file(1000))
        output, opens = self.with_slow_rank("-fjson", "--opens=1", ranks=2, slow=0, status=3)
        run, = json.loads(output)["runs"]
        self.assertIn((1, "rank_58.json"), opens)
        self.assertEqual([each["file"] for each in run["problems"]], ["run/rank_58.json"])
        # 40 ranks each solve for 2, 3 and 4 s, but rank 50 for 60 s instead of 4.
        self.assertEqual(harness.region(run, "main", "solve")["metrics"]["time"]["sum"], 416)

    def test_the_parts_of_a_rank_stay_together(self):
        for rank in range(40):
            for thread in range(3):
                self.write(f"run/{hpcrun_files.name(rank, thread)}",
                           hpcrun_files.busy(1 + rank % 4))
        _, opens = self.with_slow_rank("-fjson", "--opens=1", ranks=3, slow=2)
        self.assert_helped(opens, 3, 2)
        self.assertEqual(len({(rank, name.split("-")[1]) for rank, name in opens}), 40)

    def test_ranks_that_files_state_in_another_order(self):
        for number in range(FILES):
            root = arbor_files.node("total", 1.0 + number % 3)
            self.write(f"run/profile_{number}.json",
                       arbor_files.profile(number * 7 % FILES, FILES, root))
        _, opens = self.with_slow_rank("-fhtml", "--opens=1", ranks=2, slow=1)
        self.assert_helped(opens, 2, 1)


if __name__ == "__main__":
    harness.main()
