"""Summaries that releases have saved: every later version must read them.

A file in saved/ is never written again. To add a release, run its parprofsum on what
`write_campaign` makes, once with each of OPTIONS.
"""

import json

import arbor_files
import harness
from cube_files import Cnode, Metric, Region, Report, system
from papi_files import Call, layout7, write_run
from small_run import SECOND

SAVED = harness.ROOT / "test/command/saved"
RELEASES = ["0.1.0"]
PATHS = ["c", "nowhere"]
OPTIONS = {"whole": [], "filtered": ["--flat", "--top=1", "--metric=PAPI_TOT_INS"]}


def write_campaign(case):
    """Between them, these runs have findings, efficiencies, hosts, a gauge and problems."""
    def rank(solving):
        return layout7([Call("main", 7 * SECOND, {"PAPI_TOT_INS": 2**60 + 1}, [
            Call(b"solve\xff", solving * SECOND, {"PAPI_TOT_INS": 5}),
            Call("MPI_Wait", (6 - solving) * SECOND, {"PAPI_TOT_INS": 1})])])

    write_run(case.scratch / "c/papi",
              {**{number: rank(2) for number in range(7)}, 7: rank(5)[:99], 8: rank(5)})
    main = Cnode(Region("main"))
    case.write("c/cube/profile.cubex",
               Report([Metric("time", {main: [1.0, 3.0]})], [main], system(2)).pack())
    case.write("c/meters/meters.json",
               arbor_files.meters(2, ["run"], arbor_files.meter("energy", "J", [10, 30])))


def known_part(new, old):
    """`new` without the keys that `old` lacks, since a release may add some."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: known_part(new[key], old[key]) for key in new if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(known_part, new, old))
    return new


class Released(harness.TestCase):
    def test_all_that_was_saved_comes_back(self):
        for path in (SAVED / f"{release}-{name}.json" for release in RELEASES for name in OPTIONS):
            old = json.loads(path.read_bytes())
            self.assertEqual(known_part(self.summary(path, status=3), old), old, path.name)

    def test_the_numbers_keep_their_meaning(self):
        for release in RELEASES:
            cube, meters, papi = self.summary(SAVED / f"{release}-whole.json", status=3)["runs"]
            self.assertEqual(harness.region(cube, "main")["metrics"]["time"]["max_at"],
                             {"rank": 1, "thread": 0, "host": "node0"})
            energy = harness.region(meters, "run")["metrics"]["energy"]
            self.assertEqual((energy["sum"], energy["mean"]), (None, 20))
            self.assertEqual(harness.region(papi, "main")["metrics"]["PAPI_TOT_INS"]["max"],
                             2**60 + 1)
            self.assertEqual(harness.missing_ranks(papi), [[7]])
            # Seven ranks work for 3 s, and one for 6 s.
            self.assertEqual(papi["efficiency"]["load_balance"], 27 / 8 / 6)

    def test_it_is_a_baseline_for_the_same_files_read_today(self):
        write_campaign(self)
        for release in RELEASES:
            old = json.loads((SAVED / f"{release}-whole.json").read_bytes())
            self.write("base.json", json.dumps({**old, "runs": old["runs"][2:], "problems": []}))
            changes = self.summary("compare", "base.json", "c/papi", status=3)["changes"]
            self.assertEqual([change["ratio"] for change in changes], [1, 1, 1])


if __name__ == "__main__":
    harness.main()
