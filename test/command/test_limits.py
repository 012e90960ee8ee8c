"""Input beyond a limit of docs/limits.md is refused by its cause, in little memory and time."""

import gzip
import os
import tarfile
import unittest

import harness
from papi_files import Call, layout7

GIB = 1 << 30
PROFILE = "run/rank_000000.json"
# Kilobytes of address space, and seconds of processor time, which a busy machine does not stretch.
CONFINED = 'ulimit -v 500000 && ulimit -t 10 && exec "$@"'


def header(name, size):
    member = tarfile.TarInfo(name)
    member.size = size
    return member.tobuf(tarfile.GNU_FORMAT)


@unittest.skipIf(b"__asan_init" in harness.PARPROFSUM.read_bytes(),
                 "AddressSanitizer needs terabytes of address space")
class Limits(harness.TestCase):
    def assert_refused(self, path, cause):
        result = self.run_command("-c", CONFINED, "sh", harness.PARPROFSUM, path, program="sh",
                                  status=1)
        self.assertRegex(result.stderr, cause)

    def test_size_of_a_file(self):
        os.truncate(self.write(PROFILE, layout7([Call("main", 1)])), 4 * GIB + 1)
        self.assert_refused("run", "larger than the limit of 4 GiB")

    def test_size_of_an_archive_unpacked(self):
        self.write("run.tgz", gzip.compress(header(PROFILE, 256 * GIB + 1) + bytes(1 << 20)))
        self.assert_refused("run.tgz", "limit of 256 GiB")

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
