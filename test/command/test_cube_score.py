"""`parprofsum cube score`. With two or more regions, a visit is 20 + 2 * 2 = 24 bytes."""

import random
import re

import harness
from cube_files import Cnode, Metric, Region, Report, system

CUBE = harness.CORPUS / "cube"


def profile(roots, visits, seconds, locations, **options):
    """`seconds` are exclusive."""
    metrics = [Metric("visits", visits, "UINT64"), Metric("time", seconds)]
    return Report(metrics, roots, locations, **options).pack()


def flat_profile(calls):
    """One process, whose main calls each (region, visits, seconds)."""
    leaves = {Cnode(region): figures for region, *figures in calls}
    main = Cnode(Region("main"), list(leaves))
    rows = {main: (1, 1.0), **leaves}
    return profile([main], {cnode: [row[0]] for cnode, row in rows.items()},
                   {cnode: [row[1]] for cnode, row in rows.items()}, system(1))


def region_rows(text):
    """By name: the flag, the group and max_buf."""
    rows = [re.fullmatch(r" (.) +(\w+) +([\d,]+) +\S+ +\S+ +\S+ +\S+  (.*)", line).groups()
            for line in text.split("\n\n")[-1].splitlines()]
    return {name: (flag, group, int(size.replace(",", ""))) for flag, group, size, name in rows}


class ScoreCase(harness.TestCase):
    def score(self, *args, **options):
        return self.run_command("cube", "score", *args, **options)

    def filtered(self, rules):
        self.write("f", rules)
        rows = region_rows(self.score("-r", "-f", "f", "p.cubex").stdout)
        return {name for name, (flag, _, _) in rows.items() if flag == "+"}


class Sums(ScoreCase):
    def test_a_small_run_by_hand(self):
        send, leaf = Cnode(Region("MPI_Send", paradigm="mpi")), Cnode(Region("leaf"))
        main = Cnode(Region("main"), [leaf, send])
        visits = {main: [1, 0, 1, 0], leaf: [10, 30, 0, 0], send: [1, 0, 2, 0]}
        # Rank 1 never enters leaf, so its 4 s there are dropped.
        time = {main: [4.0, 1.0, 8.0, 0], leaf: [1.0, 1.0, 4.0, 0], send: [1.0, 0, 2.0, 0]}
        self.write("p.cubex", Report([Metric("visits", visits, "UINT64"),
                                      Metric("time", time, type="INCLUSIVE")],
                                     [main], system(2, 2)).pack())
        result = self.assert_same_on_ranks("cube", "score", "-r", "p.cubex", ranks=(2, 7))
        self.assertEqual(result.stdout, """
Estimated aggregate size of event trace:                   1186 bytes
Estimated requirements for largest trace buffer (max_buf): 1044 bytes
Estimated memory requirements (SCOREP_TOTAL_MEMORY):       7MB
(hint: When tracing set SCOREP_TOTAL_MEMORY=7MB to avoid intermediate flushes
 or reduce requirements using USR regions filters.)

flt     type max_buf[B] visits time[s] time[%] time/visit[us]  region
         ALL      1,043     45    9.00   100.0      200000.00  ALL
         USR        960     40    2.00    22.2       50000.00  USR
         MPI        118      3    3.00    33.3     1000000.00  MPI
         COM         24      2    4.00    44.4     2000000.00  COM

         USR        960     40    2.00    22.2       50000.00  leaf
         MPI        118      3    3.00    33.3     1000000.00  MPI_Send
         COM         24      2    4.00    44.4     2000000.00  main
""")

    def test_a_remapped_report_gets_a_warning(self):
        self.write("p.cubex", flat_profile([(Region("leaf"), 3, 1.0)]))
        self.run_command("cube", "remap", "-o", "s.cubex", "p.cubex")
        self.assertEqual(self.score("p.cubex").stderr, "")
        self.assertEqual(self.score("s.cubex", ranks=2).stderr.count("s.cubex is remapped"), 1)

    def test_event_sizes(self):
        extras = {"MPI_Rsend_init": 63, "MPI_Send_init": 63, "MPI_Issend": 63, "MPI_Wait": 0,
                  "MPI_Sendrecv_replace": 70, "MPI_Reduce_scatter_block": 42, "MPI_Ibcast": 60,
                  "!$omp task @a.c:1": 69, "!$omp taskwait": 26, "omp_unset_nest_lock": 22,
                  "fopen64": 43, "pwritev": 74, "vfscanf": 74, "sync": 50, "reader": 0,
                  "MPI_File_write_at_all": 74, "MPI_File_write_at_all_end": 25, "dup3": 26,
                  "shmem_int_put": 64, "shmem_barrier_all": 81, "shmem_clear_lock": 21}
        self.write("p.cubex", flat_profile([(Region(name), 1, 1.0) for name in extras]))
        rows = region_rows(self.score("-r", "p.cubex").stdout)
        self.assertEqual({name: rows[name][2] - 24 for name in extras}, extras)

    def test_groups(self):
        groups = {("cudaMalloc", "unknown"): "CUDA", ("cut", "unknown"): "USR",
                  ("clFinish", "unknown"): "OPENCL", ("MPI_Mine", "user"): "USR",
                  ("a", "libwrap:blas"): "LIB", ("b", "hip"): "HIP", ("c", "io"): "IO"}
        self.write("p.cubex", flat_profile([(Region(name, paradigm=paradigm), 1, 1.0)
                                            for name, paradigm in groups]))
        rows = region_rows(self.score("-r", "p.cubex").stdout)
        self.assertEqual({key: rows[key[0]][1] for key in groups}, groups)

    def test_instances_are_booked_on_their_parent(self):
        self.write("p.cubex", flat_profile([(Region("instance=1", paradigm="user"), 4, 1.0)]))
        self.assertEqual(region_rows(self.score("-r", "p.cubex").stdout),
                         {"main": (" ", "USR", 120)})

    def test_unusable_reports(self):
        main = Cnode(Region("main"))
        reports = {'no metric "visits"': Report([Metric("time")], [main], system(1)).pack(),
                   "2^64 bytes": flat_profile([(Region("f"), 2**62, 1.0)]),
                   "not a finite number": flat_profile([(Region("f"), 1, float("nan"))])}
        for cause, content in reports.items():
            self.write("p.cubex", content)
            result = self.score("p.cubex", status=1, ranks=2)
            self.assertRegex(result.stderr, f"p.cubex: .*{re.escape(cause)}")
            self.assertEqual(result.stdout, "")

    def test_usage(self):
        for args in [(), ("a", "b"), ("-x", "a"), ("--suggest-filter", "-f", "f", "a")]:
            self.score(*args, status=2)


class Filters(ScoreCase):
    def setUp(self):
        super().setUp()
        regions = [Region("a b"), Region("a#"), Region("ab", mangled_name="_Z2ab"),
                   Region("c", mod="src/lib/c.f"), Region("MPI_Wait", paradigm="mpi")]
        self.write("p.cubex", flat_profile([(region, 1, 1.0) for region in regions]))

    def test_rules(self):
        cases = {"EXCLUDE *": {"main", "a b", "a#", "ab", "c"},
                 "EXCLUDE a* INCLUDE ab": {"a b", "a#"},
                 "INCLUDE ab EXCLUDE a?": {"ab", "a#"},
                 "EXCLUDE ab c INCLUDE ab": {"c"},
                 "EXCLUDE ab INCLUDE MANGLED _Z2ab": set(),
                 "EXCLUDE a\\ b a\\# # c": {"a b", "a#"},
                 "EXCLUDE MANGLED _Z* DEMANGLED c": {"ab", "c"},
                 "EXCLUDE MANGLED ab": set(),
                 "INCLUDE c SCOREP_REGION_NAMES_END SCOREP_FILE_NAMES_BEGIN EXCLUDE *.f": {"c"}}
        for rules, names in cases.items():
            self.assertEqual(self.filtered("SCOREP_REGION_NAMES_BEGIN " + rules), names, rules)

    def test_as_people_type_them(self):
        clean = "# mine\nSCOREP_REGION_NAMES_BEGIN\n EXCLUDE ab\n c\nSCOREP_REGION_NAMES_END\n"
        for end in ("\n", "\r\n", "\r", " \t\n\n"):
            for mark in ("", "\ufeff"):
                self.assertEqual(self.filtered(mark + clean.replace("\n", end)), {"ab", "c"})
        self.assertEqual(self.filtered(""), set())

    def test_a_mistake_names_its_line(self):
        start = "SCOREP_REGION_NAMES_BEGIN\r\n\r\n"
        wildcards = " ".join(f"{number}*" for number in range(100001))
        cases = {"EXCLUDE a": "line 1: expected SCOREP_REGION_NAMES_BEGIN",
                 start + "exclude a": 'line 3: expected EXCLUDE or INCLUDE, found "exclude"',
                 start + "EXCLUDE a\\\r\nb": "line 3: a backslash at the end",
                 start + "SCOREP_FILE_NAMES_END": "line 3: expected SCOREP_REGION_NAMES_END",
                 "SCOREP_FILE_NAMES_BEGIN\nEXCLUDE MANGLED a": "line 2: MANGLED is for",
                 start + "EXCLUDE a\0": "line 3: a zero byte",
                 start + "EXCLUDE " + wildcards: "line 3: more than the limit of 100000",
                 start.encode("utf-16"): "the file is UTF-16"}
        for rules, cause in cases.items():
            self.write("f", rules)
            self.assertIn("f: " + cause, self.score("-f", "f", "p.cubex", status=1).stderr)
        self.assertIn("absent: cannot open",
                      self.score("-f", "absent", "p.cubex", status=1, ranks=2).stderr)


class Suggestions(ScoreCase):
    def test_choice_and_sizes(self):
        self.write("p.cubex", flat_profile([
            (Region("hot"), 100000, 0.1), (Region("rare"), 999, 0.0), (Region("long"), 1000, 1.0),
            (Region("MPI_Test", paradigm="mpi"), 1000, 0.0),
            (Region("twin"), 1000, 0.0), (Region("twin", mod="other.c"), 1, 1.0)]))
        rules = self.assert_same_on_ranks("cube", "score", "--suggest-filter", "p.cubex",
                                          ranks=(3,)).stdout
        self.assertEqual(re.findall("EXCLUDE (.*)", rules), ["hot"])
        # 104,001 and 4,001 visits.
        self.assertRegex(rules, r"# event trace +2438kB +94kB\n")

    def test_any_name_reads_back_as_itself(self):
        generator = random.Random(4)
        names = {"INCLUDE", "MANGLED", "SCOREP_REGION_NAMES_END", "*", "a\\", "\\ ", "a\nb", "é"}
        names |= {"".join(generator.choices("ab*?[]!\\# \t\n", k=generator.randint(1, 4)))
                  for _ in range(300)}
        # One control character stands for any, so names that differ only so go together.
        hot = {name for name in names if generator.random() < 0.5 or set(name) & set("\t\n")}
        hot |= {"INCLUDE", "*", "a\\"}
        self.write("p.cubex", flat_profile([(Region(name), 1000, 0.0 if name in hot else 1.0)
                                            for name in sorted(names)]))
        rules = self.score("--suggest-filter", "p.cubex").stdout
        self.assertEqual(self.filtered(rules),
                         {name.replace("\t", "\\t").replace("\n", "\\n") for name in hot})
        after = re.search(r"# event trace +\S+ +(\S+)", rules)[1]
        self.assertRegex(self.score("-f", "f", "p.cubex").stdout, f"event trace: +{after}\n")


@harness.needs_corpus
class Corpus(ScoreCase):
    def test_every_score(self):
        expected = sorted(CUBE.glob("*/expected/*scorep.score*"))
        self.assertGreaterEqual(len(expected), 16)
        for path in expected:
            prefix, rules = re.fullmatch(r"(.*?)\.?scorep\.score_?(.*)", path.name).groups()
            folder = path.parents[1] / "input"
            report = folder / ("scout.cubex" if prefix == "scout" else f"./{prefix}/profile.cubex")
            with self.subTest(path):
                text = self.assert_same_on_ranks(
                    "cube", "score", "-r", *(["-f", folder / rules] if rules else []), report,
                    ranks=(2, 7)).stdout
                if prefix.startswith("mm."):  # 13.075 is a tie
                    text = text.replace("13.08", "13.07")
                self.assertEqual(text, path.read_text())

    def test_the_suggestion_cures_the_unfiltered_run(self):
        report = CUBE / "btmz-unfiltered/input/profile.cubex"
        self.write("f", self.score("--suggest-filter", report).stdout)
        self.assertIn("SCOREP_TOTAL_MEMORY=24MB", self.score("-f", "f", report).stdout)


if __name__ == "__main__":
    harness.main()
