"""Input beyond a limit of docs/limits.md is refused by its cause, in little memory and time."""

import gzip
import os
import tarfile
import unittest
import zipfile
import zlib

import harness
from papi_files import Call, layout7

GIB = 1 << 30
PROFILE = "run/rank_000000.json"
# Kilobytes of address space, and seconds of processor time, which a busy machine does not stretch.
CONFINED = 'ulimit -v {} && ulimit -t {} && exec "$@"'


def header(name, size):
    member = tarfile.TarInfo(name)
    member.size = size
    return member.tobuf(tarfile.GNU_FORMAT)


def hollow_tar(path, members):
    """`members` maps names to their content, or to the size of a hole."""
    with open(path, "wb") as file:
        for name, content in members.items():
            size = content if isinstance(content, int) else len(content)
            file.write(header(name, size))
            end = file.tell() + size + -size % 512
            if not isinstance(content, int):
                file.write(content)
            file.seek(end)
        file.write(bytes(1024))


def hollow_zip(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            if not isinstance(content, int):
                archive.writestr(name, content)
                continue
            member = zipfile.ZipInfo(name)
            member.file_size = member.compress_size = content
            member.CRC, member.header_offset = 0, archive.fp.tell()
            archive.fp.write(member.FileHeader(zip64=True))
            archive.start_dir = archive.fp.seek(content, os.SEEK_CUR)
            archive.filelist.append(member)


def repeated(start, piece, times):
    """The start of a gzip stream, in which the piece had to be packed only once."""
    packer = zlib.compressobj(wbits=31)
    return (packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
            + (packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH)) * times)


HOLLOW = {"run.tar": hollow_tar, "run.zip": hollow_zip}


@unittest.skipIf(b"__asan_init" in harness.PARPROFSUM.read_bytes(),
                 "AddressSanitizer needs terabytes of address space")
class Limits(harness.TestCase):
    def assert_refused(self, path, cause, kilobytes=500000, seconds=10, status=1):
        result = self.run_command("-c", CONFINED.format(kilobytes, seconds), "sh",
                                  harness.PARPROFSUM, path, program="sh", status=status)
        self.assertRegex(result.stderr, cause)
        return result.stdout

    def test_size_of_a_file(self):
        os.truncate(self.write(PROFILE, layout7([Call("main", 1)])), 4 * GIB + 1)
        self.assert_refused("run", "larger than the limit of 4 GiB")

    def test_size_of_an_archive_unpacked(self):
        self.write("run.tgz", gzip.compress(header(PROFILE, 256 * GIB + 1) + bytes(1 << 20)))
        self.assert_refused("run.tgz", "limit of 256 GiB")

    def test_sizes_of_all_members_together(self):
        for name, write in HOLLOW.items():
            write(self.scratch / name, {f"run/rank_{i:06d}.json": 4 * GIB for i in range(65)})
            self.assert_refused(name, "limit of 256 GiB")

    def test_size_of_a_member_costs_only_that_member(self):
        good = {"run/rank_000001.json": layout7([Call("survivor", 1)])}
        for name, write in HOLLOW.items():
            write(self.scratch / name, {PROFILE: 200 * GIB, **good})
            self.assertIn("survivor", self.assert_refused(
                name, f"{PROFILE}: larger than the limit of 4 GiB", status=3))

    def test_size_of_an_anchor_unpacked(self):
        anchor = repeated(b'<cube version="4.4">', b"abcd" * (1 << 18), 4097)
        hollow_tar(self.scratch / "profile.cubex", {"anchor.xml": anchor})
        self.assert_refused("profile.cubex", "anchor.xml: larger than the limit of 4 GiB",
                            seconds=30)

    def test_length_of_a_tag_or_a_comment(self):
        for start in b"<!--", b'<attr key="', b"<":
            anchor = repeated(b'<cube version="4.4">' + start, b"abcd" * (1 << 18), 1000)
            hollow_tar(self.scratch / "profile.cubex", {"anchor.xml": anchor})
            self.assert_refused("profile.cubex", "a tag or a comment is longer than 4000000 bytes")

    def test_comments_at_the_limit_are_passed_over(self):
        comment = b"<!--" + b"x" * (4000000 - 7) + b"-->"
        anchor = b'<cube version="4.4">' + comment * 3 + b"</cube>"
        hollow_tar(self.scratch / "profile.cubex", {"anchor.xml": anchor})
        self.assert_refused("profile.cubex", "it defines no location")

    def test_call_paths_of_a_cube_report(self):
        """The first ten million are allowed, and so take their memory."""
        anchor = repeated(b'<cube version="4.4"><program>',
                          b'<cnode id="0" calleeId="0"/>' * 100001, 100)
        hollow_tar(self.scratch / "profile.cubex", {"anchor.xml": anchor})
        self.assert_refused("profile.cubex", "10000000 call paths", kilobytes=1500000, seconds=30)

    def test_nesting(self):
        call = Call("f", 1)
        for _ in range(1000):
            call = Call("f", 1, children=[call])
        self.write(PROFILE, layout7([call]))
        self.assert_refused("run", "deeper than 1000")

    def test_name_of_a_region(self):
        self.write(PROFILE, layout7([Call("f" * 65536, 1)]))
        self.assert_refused("run", "65535 bytes")

    def test_name_of_a_metric(self):
        self.write(PROFILE, layout7([Call("main", 1, {"E" * 65536: 1})]))
        self.assert_refused("run", "65535 bytes")

    def test_metrics(self):
        self.write(PROFILE, layout7([Call("main", 1, {f"E{i}": 1 for i in range(10001)})]))
        self.assert_refused("run", "10000")


if __name__ == "__main__":
    harness.main()
