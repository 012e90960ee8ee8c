"""The parallel engine: its numbers against Python's, who is counted, and what is found."""

import json
import random
import statistics
from collections import defaultdict
from fractions import Fraction

import harness
from harness import missing_ranks
from papi_files import Call, Total, layout6, layout7, write_run

INS, CYC, FLOPS = "PAPI_TOT_INS", "PAPI_TOT_CYC", "PAPI_FP_OPS"
NANO = Fraction(1, 10**9)
SECOND = 10**9

EVENTS = {
    INS: lambda rng: rng.choice([5, 5, 5, 5, 6, 10**12]),  # heavy ties, one value far off
    CYC: lambda rng: 2**rng.randrange(50) + rng.randrange(9),  # crowded at the low end
    FLOPS: lambda rng: 2**61 + rng.randrange(1000),  # alike as doubles; the sum passes 63 bits
    "signed": lambda rng: rng.randrange(-10**6, 10**5),
    "constant": lambda rng: 7,
}


def ragged_run(seed, ranks, most_threads):
    """{rank: threads}, with gaps in the ranks, and regions and events that not all of them have."""
    rng = random.Random(seed)

    def call(name, events, children=()):
        own = rng.choice([1000, 1000, rng.randrange(1, 10**4), rng.randrange(1, 10**10)])
        return Call(name, own + sum(child.nsec for child in children),
                    {event: EVENTS[event](rng) for event in events}, list(children))

    def thread(events):
        # Without FLOPS one may be called often; with it, a location's sum would overflow.
        names = rng.sample(["solve", "halo", "io"], rng.randrange(4))
        names += ["halo"] * rng.randrange(3) * (FLOPS not in events)
        names += [f"rare{rng.randrange(4)}"] * (rng.random() < 0.005)
        return [call("main", events, [call(name, events) for name in names])]

    def threads():
        events = rng.sample(sorted(EVENTS), rng.randrange(3, len(EVENTS) + 1))
        return [thread(events) for _ in range(rng.randint(1, most_threads))]

    return {rank: threads() for rank in sorted(rng.sample(range(ranks + ranks // 8), ranks))}


def calls_by_path(run):
    """{path: [(location, {metric: value})]}, with the paths in the order of their first calls."""
    found = defaultdict(list)

    def visit(location, parent, call):
        own = call.nsec - sum(child.nsec for child in call.children)
        values = {"time": call.nsec * NANO, "time_self": own * NANO, "cycles": 2 * call.nsec}
        found[(*parent, call.name)].append((location, {**values, **call.events}))
        for child in call.children:
            visit(location, (*parent, call.name), child)

    for rank, threads in run.items():
        for number, roots in enumerate(threads):
            for root in roots:
                visit((rank, number), (), root)
    return found


def summed_by_location(calls):
    sums = defaultdict(lambda: defaultdict(int))
    for location, values in calls:
        for metric, value in values.items():
            sums[location][metric] += value
    return list(sums.items())


def expected_statistics(series):
    """Of [(value, location)], in exact arithmetic but for the root in stddev."""
    values = [Fraction(value) for value, _ in series]
    quartiles = statistics.quantiles(values, method="inclusive") if values[1:] else values * 3
    mean = statistics.mean(values)
    expected = {"count": len(values), "sum": sum(value for value, _ in series), "mean": mean,
                "stddev": statistics.pstdev(values), "imbalance": max(values) / mean,
                **dict(zip(("q25", "median", "q75"), quartiles))}
    for name, pick in ("min", min), ("max", max):
        expected[name] = pick(value for value, _ in series)
        rank, thread = min(location for value, location in series if value == expected[name])
        expected[f"{name}_at"] = {"rank": rank, "thread": thread}
    return expected


def expected_rates(samples):
    def paired(top, bottom):
        return [(values[top], values[bottom]) for _, values in samples
                if top in values and bottom in values]

    rates = {}
    if pairs := paired(INS, CYC):
        instructions, cycles = zip(*pairs)
        rates["ipc"] = Fraction(sum(instructions), sum(cycles))
    if pairs := paired(FLOPS, "time"):
        operations, times = zip(*pairs)
        rates["mflops"] = sum(operations) / sum(times) / 10**6
        rates["mflops_total"] = sum(operations) / max(times) / 10**6
    return rates


def profile(seconds):
    return layout7([Call("main", seconds * SECOND)])


def time_of(run, *path):
    return harness.region(run, *path)["metrics"]["time"]


def paths_of(run):
    return ["/".join(region["path"]) for region in run["regions"]]


class EngineTest(harness.TestCase):
    def write_ranks(self, folder, *ranks):
        """Rank r spends r + 1 seconds in main."""
        return write_run(self.scratch / folder, {rank: profile(rank + 1) for rank in ranks})

    def runs(self, *args, ranks=(3,), **options):
        """The runs of a summary that is the same alone and on each number of ranks."""
        result = self.assert_same_on_ranks(*args, "-f", "json", ranks=ranks, **options)
        return json.loads(result.stdout)["runs"]


class Numbers(EngineTest):
    def write_ragged(self, folder, *shape):
        run = ragged_run(*shape)
        write_run(self.scratch / folder, {rank: layout7(*threads) for rank, threads in run.items()})
        return run

    def assert_numbers(self, actual, expected, where):
        """Integers that fit 63 bits are exact, and other numbers right to 14 digits."""
        self.assertEqual(actual.keys(), expected.keys(), where)
        for name, value in expected.items():
            if isinstance(value, dict) or (isinstance(value, int) and abs(value) < 2**63):
                self.assertEqual(actual[name], value, (*where, name))
            else:
                self.assertAlmostEqual(actual[name], float(value), delta=abs(value) * 1e-14,
                                       msg=(*where, name))

    def assert_run(self, actual, run, per_call=False):
        calls = calls_by_path(run)
        self.assertEqual((actual["files"], actual["ranks"], actual["locations"]),
                         (len(run), len(run), sum(map(len, run.values()))))
        self.assertEqual(paths_of(actual), ["/".join(path) for path in calls])
        for path, made in calls.items():
            region = harness.region(actual, *path)
            sums = summed_by_location(made)
            samples = made if per_call else sums
            self.assertEqual((region["calls"], region["ranks"], region["locations"]),
                             (len(made), len({rank for (rank, _), _ in made}), len(sums)), path)
            self.assertEqual(set(region["metrics"]), {name for _, each in made for name in each})
            for metric, found in region["metrics"].items():
                series = [(each[metric], where) for where, each in samples if metric in each]
                self.assert_numbers(found, expected_statistics(series), (*path, metric))
            self.assert_numbers(region["derived"], expected_rates(sums), path)

    def test_ragged_run(self):
        run = self.write_ragged("run", 1, 400, 30)
        actual, = self.runs("run", ranks=(1, 2, 3, 7))
        self.assertGreater(actual["locations"], 5000)  # too many to gather without pivots
        self.assert_run(actual, run)

    def test_per_call(self):
        run = self.write_ragged("run", 2, 100, 30)
        self.assert_run(*self.runs("run", "--per-call", ranks=(2, 7)), run, per_call=True)

    def test_more_ranks_than_files(self):
        for files, threads in (1, 1), (2, 1500):
            with self.subTest(files=files):
                run = self.write_ragged(f"run{files}", 3, files, threads)
                self.assert_run(*self.runs(f"run{files}", ranks=(3, 7)), run)

    def test_many_runs_of_unequal_size(self):
        sizes = [1, 150, 2, 1, 1, 40, 3] + [1, 2, 5] * 10
        runs = {f"all/{seed}": self.write_ragged(f"all/{seed}", seed, size, 4)
                for seed, size in enumerate(sizes)}
        actual = self.runs("all", ranks=(1, 2, 3, 7))
        self.assertEqual([run["name"] for run in actual], sorted(runs))
        for run in actual:
            with self.subTest(run["name"]):
                self.assert_run(run, runs[run["name"]])

    def test_shared_and_private_runs_and_problems_leak_on_no_rank(self):
        self.write_ragged("all/large", 4, 60, 4)
        self.write_ragged("all/small", 5, 1, 4)
        self.write("all/large/rank_59.json", profile(1))
        self.write("all/large/rank_000060.json", "{")
        summary = self.summary("all", ranks=3, status=3, launched_leaks=True)
        self.assertEqual([len(run["problems"]) for run in summary["runs"]], [2, 0])


class Ranks(EngineTest):
    def test_duplicate_in_one_folder_adds_nothing(self):
        self.write_ranks("run", 0, 1, 2)
        self.write("run/rank_1.json", layout7([Call("other", 99 * SECOND, {"extra": 1})]))
        run, = self.runs("run", ranks=(2, 3, 7), status=3)
        problem, = run["problems"]
        self.assertEqual(problem["file"], "run/rank_1.json")
        self.assertRegex(problem["cause"], "duplicate of rank 1.*run/rank_000001.json")
        self.assertEqual((run["files"], paths_of(run), time_of(run, "main")["sum"]),
                         (3, ["main"], 6))
        self.assertNotIn("extra", [metric["name"] for metric in run["metrics"]])

    def test_merge_joins_folders_and_counts_a_rank_once(self):
        self.write_ranks("job/a", 0, 1)
        write_run(self.scratch / "job/b", {1: profile(99), 2: profile(3)})
        self.assertEqual([time_of(run, "main")["sum"] for run in self.runs("job")], [3, 102])
        run, = self.runs("job/b", "job/a", "--merge", ranks=(2, 3, 7), status=3)
        self.assertEqual((run["name"], run["files"], time_of(run, "main")["sum"]), ("job", 3, 6))
        self.assertEqual([each["file"] for each in run["problems"]], ["job/b/rank_000001.json"])

    def test_bad_file_does_not_displace_a_good_one_of_its_rank(self):
        write_run(self.scratch / "job/a", {0: profile(99)[:-9]})
        self.write_ranks("job/b", 0)
        run, = self.runs("job", "--merge", status=3)
        self.assertEqual(time_of(run, "main")["sum"], 1)
        self.assertEqual([each["file"] for each in run["problems"]], ["job/a/rank_000000.json"])

    def test_gap_is_only_a_finding(self):
        self.write_ranks("run", 1, 2, 6)
        run, = self.runs("run", "--strict")
        self.assertEqual((missing_ranks(run), run["problems"]), ([[0, 3, 4, 5]], []))

    def test_expected_rank_is_a_problem_when_missing(self):
        self.write_ranks("run", 0, 1, 3)
        run, = self.runs("run", "--expect-ranks", 6, status=3)
        self.assertEqual(missing_ranks(run), [[2, 4, 5]])
        self.assertEqual(run["problems"],
                         [{"file": "run", "cause": "3 of 6 ranks are missing: 2, 4-5"}])
        self.write_ranks("run", 2, 4, 5)
        self.assertEqual(missing_ranks(*self.runs("run", "--expect-ranks", 6, "--strict")), [])

    def test_ranks_beyond_those_expected_count_and_get_a_note(self):
        self.write_ranks("run", 0, 1, 2)
        self.run_command("run", "-o", "saved.json")
        for path in ("run", "saved.json"):
            run, = self.runs(path, "--expect-ranks", 2, "--strict")
            self.assertEqual((run["notes"], time_of(run, "main")["sum"]), (
                ["The run has 3 ranks, more than the 2 expected. All of them count."], 6))
            self.assertEqual(self.summary(path, "--expect-ranks", 3)["runs"][0]["notes"], [])

    def test_strict_fails_on_any_ranks_problem(self):
        self.write_ranks("short", 0, 1, 2)
        self.write_ranks("broken", 0, 1, 2).joinpath("rank_000003.json").touch()
        for args, cause in ((["short", "--expect-ranks", 4], "1 of 4 ranks is missing"),
                            (["broken"], "broken/rank_000003.json")):
            result = self.run_command(*args, "--strict", "-o", "out.json", ranks=3, status=1)
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stdout, "")
            self.assertFalse((self.scratch / "out.json").exists())

    def test_random_numbers_are_labels_and_leave_no_gaps(self):
        self.write_ranks("run", 999_983, 48_211, 730_002)
        run, = self.runs("run")
        time = time_of(run, "main")
        self.assertEqual((run["ranks"], missing_ranks(run)), (3, []))
        self.assertEqual((time["min_at"]["rank"], time["max_at"]["rank"]), (48_211, 999_983))

    def test_random_names_are_numbered_in_sorted_order(self):
        cycles = {"zzzzzz": 5, "aaaaaa": 9, "mmmmmm": 1}
        write_run(self.scratch / "run", {name: layout6({77: [Total("main", 1, value)]})
                                         for name, value in cycles.items()}, layout=6)
        run, = self.runs("run")
        time = time_of(run, "main")
        self.assertEqual((time["max_at"]["rank"], time["min_at"]["rank"]), (0, 1))


class Filters(EngineTest):
    def setUp(self):
        super().setUp()

        def call(name, seconds, *children):
            return Call(name, seconds * SECOND, {INS: 3 * seconds, CYC: 2 * seconds}, children)

        # Self times: main 1 and 3, solve 3 and 6, inner solve 2, solve/io 1, main/io 4 and 1.
        write_run(self.scratch / "run", {
            0: layout7([call("main", 11, call("solve", 6, call("solve", 2), call("io", 1)),
                             call("io", 4))]),
            1: layout7([call("main", 10, call("io", 1), call("solve", 6))])})

    def test_metric_keeps_metrics_and_rates(self):
        for names, metrics, derived in ((["time"], {"time"}, {}), (["ipc"], set(), {"ipc": 1.5}),
                                        ([INS, CYC], {INS, CYC}, {"ipc": 1.5})):
            run, = self.runs("run", *(f"--metric={name}" for name in names))
            main = harness.region(run, "main")
            self.assertEqual((set(main["metrics"]), main["derived"]), (metrics, derived))

    def test_region_and_top_choose_regions_and_change_no_number(self):
        whole, = self.runs("run")
        for args, paths in ((["--region=io"], ["main/solve/io", "main/io"]),
                            (["--region=main/solve/*", "--region=main"],
                             ["main", "main/solve/solve", "main/solve/io"]),
                            (["--top=2"], ["main/solve", "main/io"]),
                            (["--top=1", "--metric=time", "--region=io"], ["main/io"])):
            run, = self.runs("run", *args)
            self.assertEqual(paths_of(run), paths)
            for region in run["regions"]:
                self.assertEqual(region["metrics"]["time"], time_of(whole, *region["path"]))

    def test_flat_merges_by_location_and_counts_recursion_once(self):
        run, = self.runs("run", "--flat")
        extremes = {(*region["path"], metric): (series["count"], series["min"], series["max"])
                    for region in run["regions"] for metric, series in region["metrics"].items()
                    if metric.startswith("time")}
        self.assertEqual(extremes, {
            ("main", "time"): (2, 10, 11), ("main", "time_self"): (2, 1, 3),
            ("solve", "time"): (2, 6, 6), ("solve", "time_self"): (2, 5, 6),
            ("io", "time"): (2, 1, 5), ("io", "time_self"): (2, 1, 5)})


class Discovery(EngineTest):
    def setUp(self):
        super().setUp()
        self.write_ranks("top/run", 0, 1)

    def link(self, name, target):
        (self.scratch / name).symlink_to(target)

    def found(self, *paths):
        return [(run["name"], run["files"]) for run in self.runs(*paths)]

    def test_links_to_folders_and_files_are_followed(self):
        self.write_ranks("elsewhere", 2)
        self.link("top/linked", "../elsewhere")
        self.link("top/run/rank_000002.json", "../../elsewhere/rank_000002.json")
        self.assertEqual(self.found("top"), [("top/linked", 1), ("top/run", 3)])

    def test_loops_end_and_a_run_keeps_its_own_name(self):
        self.link("top/latest", "run")
        self.link("top/run/up", "..")
        self.link("top/itself", "itself")
        self.assertEqual(self.found("top"), [("top/run", 2)])

    def test_dangling_link_is_a_problem_only_if_named_as_a_profile(self):
        self.link("top/run/notes", "nowhere")
        self.link("top/run/rank_000002.json", "nowhere")
        run, = self.runs("top", status=3)
        self.assertEqual((run["files"], [each["file"] for each in run["problems"]]),
                         (2, ["top/run/rank_000002.json"]))

    def test_hidden_folder_is_searched_only_if_named(self):
        self.write_ranks("top/.snapshot/run", 0)
        self.assertEqual(self.found("top"), [("top/run", 2)])
        self.assertEqual(self.found("top/.snapshot"), [("top/.snapshot/run", 1)])

    def test_path_given_twice_counts_once(self):
        file = "top/run/rank_000000.json"
        self.assertEqual(self.found("top/run", "./top//run/", "top", file, file), [("top/run", 2)])
        self.assertEqual([files for _, files in self.found("top/run", self.scratch / "top")], [2])

    def test_missing_path_costs_only_itself(self):
        summary = self.summary("nowhere", "top", ranks=3, status=3)
        self.assertEqual([each["file"] for each in summary["problems"]], ["nowhere"])
        self.assertEqual([run["files"] for run in summary["runs"]], [2])

    def test_folder_without_profiles_is_named_among_several(self):
        self.write("died/job.log", "killed")
        summary = self.summary("died", "top", "died/job.log", status=3)
        self.assertEqual(summary["problems"],
                         [{"file": "died", "cause": "no profile in this folder"}])


class Launching(EngineTest):
    def setUp(self):
        super().setUp()
        self.write_ranks("run", 0, 1)

    def test_tasks_that_mpi_did_not_join_write_nothing(self):
        for rank, status, messages in (0, 1, 1), (3, 0, 0):
            result = self.run_command("run", "-o", "out.json", status=status,
                                      env={"PMI_SIZE": 4, "PMI_RANK": rank})
            self.assertEqual(result.stderr.count("started 4 tasks, but MPI did not join"), messages)
            self.assertEqual(result.stdout, "")
            self.assertFalse((self.scratch / "out.json").exists())

    def test_batch_script_is_no_launcher(self):
        run, = self.summary("run", env={"SLURM_NTASKS": 4, "SLURM_PROCID": 0})["runs"]
        self.assertEqual(run["files"], 2)

    def test_mpirun_outranks_the_slurm_step_around_it(self):
        run, = self.summary("run", ranks=1, env={"SLURM_STEP_NUM_TASKS": 4})["runs"]
        self.assertEqual(run["files"], 2)


if __name__ == "__main__":
    harness.main()
