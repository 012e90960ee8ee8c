"""parprofsum profstats, on small files with results worked out by hand."""

import harness
from arbor_files import meter, meters, node, profile

HEADING = "region,min,q25,median,q75,max\n"


class Profstats(harness.TestCase):
    def write_ranks(self, *roots):
        return [self.write(f"run/profile_{rank}.json", profile(rank, len(roots), root))
                for rank, root in enumerate(roots)]

    def profstats(self, *args, **options):
        return self.run_command("profstats", *args, **options)

    def test_true_quartiles_of_files_or_their_directory(self):
        files = self.write_ranks(*(node("total", time) for time in (4, 1, 8, 2)))
        self.write("run/below/profile_0.json", profile(0, 1, node("total", 99)))
        for paths in files, ["run"]:
            result = self.profstats(*paths)
            self.assertEqual((result.stdout, result.stderr),
                             (HEADING + "total,1.0,1.75,3.0,5.0,8.0\n", ""))

    def test_numbers_and_names_are_spelled_as_the_script_spells_them(self):
        self.write_ranks(node("total", 3, node("é", 1e16), node('a,"b"', 1e-05),
                              node("Z", 2.0, node("total", 0.0001))))
        self.assertEqual(self.profstats("--raw", "run").stdout,
                         'Z,Z/total,"a,""b""",total,é\n2.0,0.0001,1e-05,3,1e+16\n')

    def test_a_root_of_another_name_stays_and_no_name_is_a_formula(self):
        self.write_ranks(node("=1", 3.0, node("a", 1.0)))
        self.assertEqual(self.profstats("-r", "run").stdout, "'=1,'=1/a\n3.0,1.0\n")

    def test_rows_follow_the_ranks_in_the_files_wherever_they_are(self):
        self.write("x/first", profile(3, 5, node("total", 4.0)))
        self.write("y/second", profile(0, 5, node("total", 1.0, node("io", 0.5))))
        self.write("y/third", profile(2, 5, node("total", 3.0)))
        result = self.assert_same_on_ranks("profstats", "-r", "x/first", "y/second", "y/third",
                                           ranks=(2, 7))
        self.assertEqual(result.stdout, "io,total\n0.5,1.0\n,3.0\n,4.0\n")
        self.assertIn("2 of 5 ranks are missing: 1, 4.", result.stderr)
        self.assertIn("the ranks of the rows: 0, 2-3\n", result.stderr)
        self.assertIn("region io is on 1 of 3 ranks", result.stderr)

    def test_regions_that_would_share_a_name_are_told_apart(self):
        clashing = [node("a", 6, node("b", 1)), node("a/b", 3)]
        self.write_ranks(node("total", 20, *clashing, node("total", 2)))
        result = self.profstats("-r", "run")
        self.assertEqual(result.stdout, "a,total,total/a/b,total/a\\/b,total/total\n6,20,1,3,2\n")
        self.assertIn("would share a name", result.stderr)

        self.write_ranks(node("total", 20, *clashing, node("total/a/b", 2)))
        self.assertEqual(self.profstats("-r", "run").stdout,
                         "total,total/a,total/a/b,total/a\\/b,total/total\\/a\\/b\n20,6,1,3,2\n")

    def test_siblings_of_one_name_add_up(self):
        self.write_ranks(node("total", 9.0, node("a", 1.0), node("a", 2.5)))
        self.assertEqual(self.profstats("-r", "run").stdout, "a,total\n3.5,9.0\n")
        self.assertIn("\na,3.5,3.5,3.5,3.5,3.5\n", self.profstats("run").stdout)

    def test_a_bad_file_adds_nothing_and_is_named_once(self):
        self.write_ranks(node("total", 1.0), node("total", 5.0, node("x", 1.0), node("y", None)),
                         node("total", 5.0, node("x", 1.0), node("y" * 65536, 1.0)))
        self.write("run/again_0.json", profile(0, 3, node("total", 9.0, node("z", 1.0))))
        self.write("run/profile_3.json", profile(3, 4, node("total", 9.0)))
        tables = {(): HEADING + "total,1.0,1.0,1.0,1.0,1.0\n", ("-r",): "total\n1.0\n"}
        for option, table in tables.items():
            result = self.assert_same_on_ranks("profstats", *option, "run", status=3, ranks=(3,))
            self.assertEqual(result.stdout, table)
            for cause in ("profile_1.json: region total/y", "profile_2.json: ",
                          "again_0.json: duplicate of rank 0", "profile_3.json: it is from a job"):
                self.assertEqual(result.stderr.count(cause), 1, cause)

    def test_meters_are_named_as_such(self):
        self.write("meters.json", meters(1, ["a"], meter("time", "s", [1.0])))
        result = self.profstats("meters.json", status=1)
        self.assertIn("meters.json: it holds meters", result.stderr)
        self.assertEqual(result.stdout, "")

    def test_usage(self):
        self.assertIn("--raw", self.profstats("-h").stdout)
        self.assertIn("name the profiles", self.profstats(status=2).stderr)
        self.assertIn("unknown option '-x'", self.profstats("-x", "run", status=2).stderr)
        self.assertIn("nowhere", self.profstats("-r", "nowhere", status=1).stderr)

    def test_a_link_with_the_scripts_name(self):
        self.write_ranks(node("total", 2.0))
        link = self.scratch / "profstats"
        link.symlink_to(harness.PARPROFSUM)
        self.assertEqual(self.run_command("-r", "run", program=link).stdout, "total\n2.0\n")


if __name__ == "__main__":
    harness.main()
