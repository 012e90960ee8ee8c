"""The data in an HTML report, and the budgets that bound it. No browser is needed."""

import json
import re

import harness

TABLE = ["--input-format", "table"]
HOSTILE = "<!--<script></script><img src=x onerror=alert(1)>"


class HtmlData(harness.TestCase):
    def table(self, name, rows, heading="rank,region,time"):
        self.write(f"{name}/t.csv", "\n".join([heading, *rows, ""]))

    def page(self, *args):
        return self.run_command(*TABLE, *args, "-f", "html").stdout

    def runs(self, *args):
        text = re.search(r'type="application/json">(.*?)</script>', self.page(*args), re.S)[1]
        self.assertNotIn("<", text)
        return json.loads(text)["data"]["runs"]

    def test_statistics(self):
        self.table("run", [f"{rank},main,{time}" for rank, time in enumerate([1, 2, 10, 3, 4])])
        [run] = self.runs("run")
        self.assertEqual(run["regions"][0][:3], ["main", None, 20])
        self.assertEqual(run["metrics"][0]["series"], [[0, 5, 20, 4, 1, 2, 3, 4, 10, 2.5, 2, 0]])

    def test_markup_in_a_name_stays_in_the_data(self):
        self.table(HOSTILE, ["0,main,1"])
        self.assertEqual(self.runs(HOSTILE)[0]["name"], HOSTILE)

    def test_the_extension_chooses_the_format(self):
        self.table("run", ["0,main,1"])
        self.run_command(*TABLE, "run", "-o", "report.html")
        self.assertEqual((self.scratch / "report.html").read_text("utf-8"), self.page("run"))

    def test_a_filtered_caller_has_no_numbers(self):
        self.table("run", ["0,main,3", "0,main/io,1", "0,main/solve,2"])
        [run] = self.runs("run", "--region", "*solve")
        self.assertEqual([region[:3] for region in run["regions"]],
                         [["main", None], ["solve", 0, 2]])
        self.assertEqual([series[0] for series in run["metrics"][0]["series"]], [1])
        self.assertEqual(run["regions_left_out"], 0)

    def test_regions_and_metrics_beyond_the_budget_are_counted(self):
        self.table("run", [f"0,r{i},{i + 1},1,1,1" for i in range(20005)], "rank,region,time,a,b,c")
        [run] = self.runs("run")
        self.assertEqual({region[0] for region in run["regions"]},
                         {f"r{i}" for i in range(5, 20005)})
        self.assertEqual(run["regions_left_out"], 5)
        self.assertEqual([metric["name"] for metric in run["metrics"]], ["time", "time_self", "a"])
        self.assertEqual(run["metrics_left_out"], 2)

    def test_runs_share_the_budget(self):
        for run in range(100):
            self.table(f"runs/{run}", [f"0,r{i},{i + 1}" for i in range(203)])
        kept = [(len(run["regions"]), run["regions_left_out"]) for run in self.runs("runs")]
        self.assertEqual(kept, [(200, 3)] * 100)


if __name__ == "__main__":
    harness.main()
