"""The form of written reports, which CubeLib is strict about. `cube merge` does the writing."""

import re
import resource
import signal
import struct
import subprocess
import tarfile
import time
import zlib
from xml.etree import ElementTree

import cube_files
import harness
from cube_files import Cnode, Location, Metric, Region, Report, system

# By element: its attributes, and its children, in the order that Cube's parser wants.
GRAMMAR = {
    "cube": ("version ", "(attr )*doc metrics program system "),
    "attr": ("key value ", ""),
    "doc": ("", "mirrors "),
    "mirrors": ("", "(murl )*"),
    "metrics": ("(title )?", "(metric )+"),
    "metric": ("id type (viztype )?(convertible )?(cacheable )?",
               "disp_name uniq_name dtype uom (val )?url descr (cubepl )?(cubeplinit )?"
               "(cubeplaggr )*(attr )*(metric )*"),
    "program": ("(title )?", "(region )+(cnode )+"),
    "region": ("id mod begin end ", "name (mangled_name )?(paradigm )?(role )?url descr (attr )*"),
    "cnode": ("id (line )?(mod )?calleeId ", "(parameter )*(attr )*(cnode )*"),
    "parameter": ("partype parkey parvalue ", ""),
    "system": ("(title )?", "(systemtreenode )+topologies "),
    "systemtreenode": ("Id ", "name class (descr )?(attr )*(systemtreenode )*(locationgroup )*"),
    "locationgroup": ("Id ", "name rank type (attr )*(location )*"),
    "location": ("Id ", "name rank type (attr )*"),
    "topologies": ("", "(cart )*"),
    "cart": ("(name )?ndims ", "(dim )+(coord )*"),
    "dim": ("(name )?size periodic ", ""),
    "coord": ("locId ", ""),
}


def small_report(name="main", locations=2, dtype="DOUBLE"):
    main = Cnode(Region(name))
    return Report([Metric("m", {main: [1] * locations}, dtype)], [main], system(locations))


class Writer(harness.TestCase):
    def rewrite(self, archive):
        """The members of the report as it is written, which must follow every rule."""
        self.write("in.cubex", archive)
        self.run_command("cube", "merge", "-o", "out.cubex", "in.cubex")
        path = self.scratch / "out.cubex"
        with tarfile.open(path) as tar:
            for info in tar:
                self.assertRegex(info.name, r"^(anchor\.xml|(ghost_)?\d+\.(index|data))$")
                self.assertEqual((info.type, info.mtime, info.pax_headers), (b"0", 0, {}))
                self.assertNotEqual(info.size % 512, 0, info.name)
            members = {info.name: tar.extractfile(info).read() for info in tar}
        listed = subprocess.run(["tar", "-tf", path], capture_output=True, text=True, check=True)
        self.assertEqual((listed.stdout.split(), listed.stderr), (list(members), ""))
        written = path.read_bytes()
        self.assertEqual(written[257:265], b"ustar\x0000")
        self.assertEqual(written[-1024:], bytes(1024))
        self.assertEqual(len(written),
                         1024 + sum(1024 + len(each) // 512 * 512 for each in members.values()))
        self.assert_grammar(members["anchor.xml"].decode())
        return members

    def assert_grammar(self, anchor):
        self.assertTrue(anchor.startswith('<?xml version="1.0" encoding="UTF-8"?>'))
        self.assertLessEqual(set(re.findall(r"<(\w+)[^<>]*/>", anchor)),
                             {"attr", "parameter", "dim"})
        for element in ElementTree.fromstring(anchor).iter():
            attributes, children = GRAMMAR.get(element.tag, ("", ""))
            self.assertRegex("".join(f"{name} " for name in element.attrib), f"^{attributes}$")
            self.assertRegex("".join(f"{each.tag} " for each in element), f"^{children}$")

    def test_rows_are_in_the_order_of_the_metrics_type(self):
        def node(name, *children):
            return Cnode(Region(name), list(children))

        root = node("A", node("B", node("D", node("G")), node("E")), node("C", node("F")))
        rows = {each: [ord(each.label)] for each in cube_files.depth_first([root])
                if each.label != "E"}
        report = Report([Metric("in", rows, "UINT8", "INCLUSIVE"), Metric("none"),
                         Metric("ex", rows, "UINT8", ghost=True)], [root], system(1))
        members = self.rewrite(report.pack(order=">", compress=True))
        del members["anchor.xml"]
        head = b"CUBEX.INDEX" + struct.pack("=IHBI", 1, 0, 1, 6)
        self.assertEqual(members, {
            "0.index": head + struct.pack("=6I", 0, 1, 2, 3, 5, 6),
            "0.data": b"CUBEX.DATAABCDGF",
            "ghost_2.index": head + struct.pack("=6I", 0, 1, 2, 3, 5, 6),
            "ghost_2.data": b"CUBEX.DATAABDGCF"})

    def test_no_member_fills_its_last_block(self):
        size = len(self.rewrite(small_report().pack())["anchor.xml"])
        report = small_report()
        report.metrics[0].unit += "s" * (-size % 512)
        self.assertTrue(self.rewrite(report.pack())["anchor.xml"].endswith(b"</cube>\n\n"))
        members = self.rewrite(small_report(locations=502, dtype="UINT8").pack())
        self.assertEqual(members["0.data"], b"CUBEX.DATA" + b"\1" * 502 + b"\0")

    def test_definitions_survive(self):
        text = "a<b> & \"c\" 'd' é\n\t]]>"
        leaf = Cnode(Region(text, text, -1, -1, mangled_name="_Z1a", attrs=((text, text),)),
                     parameters=(("string", text, text),), line=7, id=0)
        main = Cnode(Region("main"), [leaf], id=1)
        formula = Metric("f", type="POSTDERIVED", cubepl='metric::m() < 1 and "a" eq "b"')
        locations = [Location(1, 1, "b"), Location(0, 0, "a"), Location(1, 0, "b")]
        report = Report([Metric("m", {leaf: [1, 2, 3]}, children=[formula], val="VOID")], [main],
                        locations, {text: text})
        copy = cube_files.parse(cube_files.tar(self.rewrite(report.pack(gzip_anchor=True))))
        self.assertEqual(vars(copy.roots[0].children[0]), vars(leaf))
        self.assertEqual(vars(copy.metrics[0].children[0]), vars(formula))
        self.assertEqual((copy.locations, copy.attrs, copy.metrics[0].val, copy.values("m")),
                         (locations, {text: text}, "VOID", report.values("m")))

    @harness.needs_corpus
    def test_real_reports_survive(self):
        paths = [path for path in sorted((harness.CORPUS / "cube").rglob("*.cubex"))
                 if "lulesh" not in str(path) or "p27" in str(path)]
        self.assertGreater(len(paths), 20)
        for path in paths:
            with self.subTest(path=path):
                # Values of the dtype SCALE_FUNC are refused, so pass them off as bytes.
                archive = path.read_bytes().replace(b">SCALE_FUNC</dtype>", b">UINT8</dtype>     ")
                old = cube_files.parse(archive)
                new = cube_files.parse(cube_files.tar(self.rewrite(archive)))
                self.assertEqual(self.content(new), self.content(old))

    @staticmethod
    def content(report):
        return (report.locations, report.attrs, report.uncalled,
                [(each.id, each.region, each.parameters, len(each.children))
                 for each in cube_files.depth_first(report.roots)],
                [(each.name, each.type, len(each.children),
                  hash(tuple((cnode.id, *row) for cnode, row in each.rows.items())))
                 for each in cube_files.depth_first(report.metrics)])

    def names(self):
        return sorted(each.name for each in self.scratch.iterdir())

    def test_an_input_is_never_replaced(self):
        path = self.write("in.cubex", small_report().pack())
        (self.scratch / "link").symlink_to(path)
        for name, cause in (("./in.cubex", "is the input"), ("link", "is the input"),
                            (".", "regular file"), ("no/out", "No such file")):
            result = self.run_command("cube", "merge", "-o", name, "in.cubex", status=1)
            self.assertIn(cause, result.stderr)
        self.assertEqual(path.read_bytes(), small_report().pack())
        self.assertEqual(self.names(), ["in.cubex", "link"])

    def start(self, **options):
        self.write("out.cubex", "old")
        command = [harness.PARPROFSUM, "cube", "merge", "-o", "out.cubex", "in.cubex"]
        return subprocess.Popen(command, cwd=self.scratch, stderr=subprocess.PIPE, text=True,
                                **options)

    def assert_untouched(self):
        self.assertEqual(self.names(), ["in.cubex", "out.cubex"])
        self.assertEqual((self.scratch / "out.cubex").read_text(), "old")

    def test_a_failed_write_leaves_the_old_report(self):
        self.write("in.cubex", small_report(locations=200).pack())
        for limit in (2000, 5000):  # in the row, and in the anchor
            process = self.start(
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
            self.assertIn("File too large", process.communicate()[1])
            self.assertEqual(process.returncode, 1)
            self.assert_untouched()

    def test_a_signal_leaves_the_old_report(self):
        # Gigabytes of rows that all unpack from one stream, so the signal comes well in time.
        count, size = 8000, 8 * 65536
        stream = zlib.compress(bytes(size))
        main = Cnode(Region("main"), [Cnode(Region(f"f{i}")) for i in range(count - 1)])
        members = Report([Metric("m", dtype="NDOUBLES(65536)")], [main], system(1)).members()
        members["0.index"] = b"CUBEX.INDEX" + struct.pack("<IHB", 1, 0, 3)
        members["0.data"] = b"ZCUBEX.DATA" + struct.pack("<Q", count) + b"".join(
            struct.pack("<3Q", row * size, 0, len(stream)) for row in range(count)) + stream
        self.write("in.cubex", cube_files.tar(members))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.start(preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
                while len(self.names()) < 3 and process.poll() is None:
                    time.sleep(0.001)
                process.send_signal(number)
            self.assertEqual(process.returncode, -number)
            self.assert_untouched()


if __name__ == "__main__":
    harness.main()
