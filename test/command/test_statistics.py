"""The engine's numbers against Python's."""

import random
import statistics
from collections import defaultdict
from fractions import Fraction

import harness
from engine_case import CYC, FLOPS, INS, EngineTest, paths_of, profile
from papi_files import Call, layout7, write_run

NANO = Fraction(1, 10**9)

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


if __name__ == "__main__":
    harness.main()
