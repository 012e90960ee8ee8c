"""The engine's stream of records, as the detail of papi-hl-output-writer shows it."""

import json

import harness
from papi_files import Call, layout7, write_run


class Stream(harness.TestCase):
    def test_large_records_after_small_ones_arrive_once_and_in_order(self):
        # Batches have grown by the time the large ones come, so no answer can hold its whole batch.
        calls = [1] * 60 + [12] * 16 + [1] * 4
        write_run(self.scratch / "run", {
            rank: layout7([Call("x" * (50_000 if count > 1 else 1), rank + 1)] * count)
            for rank, count in enumerate(calls)})
        result = self.assert_same_on_ranks("papi-hl-output-writer", "--source", "run", "--type",
                                           "detail", "--notation", "raw", ranks=(2, 3))
        ranks = json.loads(result.stdout, object_pairs_hook=list)[0][1]
        self.assertEqual([(int(rank), str(content).count(f"('real_time_nsec', '{int(rank) + 1}')"))
                          for rank, content in ranks], list(enumerate(calls)))


if __name__ == "__main__":
    harness.main()
