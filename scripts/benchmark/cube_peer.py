"""What a user without parprofsum might do with a CUBE report: statistics of every row, in numpy.

It reads only what the workload has (every row, uncompressed, in this machine's byte order), and
does less than parprofsum: no call paths, no self time, no inclusive sums, no report.
"""

import importlib
import sys
import tarfile
from pathlib import Path
from xml.etree import ElementTree


def main(path: Path) -> None:
    numpy = importlib.import_module("numpy")  # the checkers of this folder run without it
    with tarfile.open(path) as tar, path.open("rb") as file:
        member = tar.getmember("anchor.xml")
        file.seek(member.offset_data)
        anchor = ElementTree.fromstring(file.read(member.size))
        locations, paths = (sum(1 for _ in anchor.iter(tag)) for tag in ("location", "cnode"))
        for metric in anchor.iter("metric"):
            dtype = numpy.uint64 if metric.findtext("dtype") == "UINT64" else numpy.float64
            file.seek(tar.getmember(f"{metric.get('id')}.data").offset_data + len("CUBEX.DATA"))
            for _ in range(paths):
                row = numpy.fromfile(file, dtype, locations)
                print(row.sum(), row.std(), row.argmin(), row.argmax(),
                      *numpy.quantile(row, (0.25, 0.5, 0.75)))


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "profile.cubex")
