"""Builds and parses CUBE4 reports, sharing nothing with the C code.

    leaf = Cnode(Region("solve"))
    main = Cnode(Region("main"), [leaf])
    time = Metric("time", {main: [3.0, 4.0], leaf: [1.0, 2.0]}, type="INCLUSIVE")
    data = Report([time], [main], system(2)).pack(order=">", compress=True)
    parse(data).values("time") == {("main",): [3.0, 4.0], ("main", "solve"): [1.0, 2.0]}

To damage a report, change what `members()` returns and give it to `tar()`.
"""

import gzip
import struct
import tarfile
import zlib
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

BLOCK = 512
CODES = {"DOUBLE": "d", "FLOAT": "d", "MINDOUBLE": "d", "MAXDOUBLE": "d", "INT64": "q",
         "INTEGER": "q", "UINT64": "Q", "INT32": "i", "UINT32": "I", "INT16": "h", "UINT16": "H",
         "INT8": "b", "UINT8": "B", "CHAR": "B", "TAU_ATOMIC": "Idddd", "RATE": "dd",
         "COMPLEX": "dd"}


@dataclass(frozen=True)
class Region:
    name: str
    mod: str = "app.c"
    begin: int = 1
    end: int = 9
    paradigm: str = "compiler"
    role: str = "function"
    mangled_name: str = ""
    descr: str = ""
    attrs: tuple = ()  # of (key, value)


@dataclass(eq=False)
class Cnode:
    region: Region
    children: list = field(default_factory=list)
    parameters: tuple = ()  # of (type, key, value)
    line: int = -1
    id: int = None  # by default its place in the document

    @property
    def label(self):
        return self.region.name + "".join(f"[{key}={value}]" for _, key, value in self.parameters)


@dataclass(eq=False)
class Metric:
    name: str
    rows: dict = field(default_factory=dict)  # as stored: by Cnode, a value for each location
    dtype: str = "DOUBLE"
    type: str = "EXCLUSIVE"
    children: list = field(default_factory=list)
    unit: str = "sec"
    ghost: bool = False
    val: str = None
    cubepl: str = None


@dataclass(frozen=True)
class Location:
    rank: int
    thread: int = 0
    host: str = "node0"


def system(ranks, threads=1, host="node0"):
    return [Location(rank, thread, host) for rank in range(ranks) for thread in range(threads)]


def depth_first(roots):
    return [each for root in roots for each in (root, *depth_first(root.children))]


def index_order(roots, metric_type):
    """The cnodes by position in the index of a metric of that type."""
    def expand(cnode):
        return cnode.children + [each for child in cnode.children for each in expand(child)]

    if metric_type != "INCLUSIVE":
        return depth_first(roots)
    return [each for root in roots for each in (root, *expand(root))]


def elements(**texts):
    return "".join(f"<{name}>{escape(str(text))}</{name}>\n"
                   for name, text in texts.items() if text is not None)


def attr_elements(pairs):
    return "".join(f"<attr key={quoteattr(key)} value={quoteattr(value)}/>\n"
                   for key, value in pairs)


def tar(members, cube_padding=False, checksum_error=0):
    """An archive of {name: bytes}, with the faults of Cube's own writer if asked."""
    archive = b""
    for name, content in members.items():
        info = tarfile.TarInfo(name)
        info.size = len(content)
        header = bytearray(info.tobuf(tarfile.USTAR_FORMAT))
        header[148:154] = b"%06o" % (int(header[148:154], 8) + checksum_error)
        padding = BLOCK - len(content) % BLOCK if cube_padding else -len(content) % BLOCK
        archive += header + content + bytes(padding)
    return archive + bytes(2 * BLOCK)


def untar(archive):
    """The members of an archive, whatever its checksums and padding."""
    members, offset = {}, 0
    while offset < len(archive):
        header = archive[offset:offset + BLOCK]
        offset += BLOCK
        if any(header):
            size = int(header[124:136].strip(b"\0 "), 8)
            members[header[:100].split(b"\0")[0].decode()] = archive[offset:offset + size]
            offset += size + -size % BLOCK
    return members


def pack_rows(rows, code, order, compress):
    rows = [b"".join(struct.pack(order + code, *(value if len(code) > 1 else [value]))
                     for value in row) for row in rows]
    if not compress:
        return b"CUBEX.DATA" + b"".join(rows)
    table, streams = struct.pack(order + "Q", len(rows)), b""
    for number, row in enumerate(rows):
        stream = zlib.compress(row)
        table += struct.pack(order + "3Q", number * len(row), len(streams), len(stream))
        streams += stream
    return b"ZCUBEX.DATA" + table + streams


@dataclass
class Report:
    metrics: list  # the roots
    roots: list
    locations: list  # by id
    attrs: dict = field(default_factory=dict)
    uncalled: list = field(default_factory=list)  # regions
    spec: str = None

    def metric(self, name):
        return next(each for each in depth_first(self.metrics) if each.name == name)

    def paths(self):
        """By Cnode, the labels from its root down to it."""
        paths = {root: (root.label,) for root in self.roots}
        for cnode in depth_first(self.roots):
            paths.update({child: (*paths[cnode], child.label) for child in cnode.children})
        return paths

    def values(self, name):
        """The stored rows that are not all zero, by path."""
        paths = self.paths()
        return {paths[cnode]: row for cnode, row in self.metric(name).rows.items() if any(row)}

    def exclusive(self, name):
        """By Cnode, the row without its callees."""
        metric, zeros = self.metric(name), [0] * len(self.locations)

        def own(cnode):
            callees = cnode.children if metric.type == "INCLUSIVE" else []
            rows = [metric.rows.get(each, zeros) for each in (cnode, *callees)]
            return [first - sum(rest) for first, *rest in zip(*rows)]

        return {cnode: own(cnode) for cnode in depth_first(self.roots)}

    def total(self, name):
        """Over all cnodes and locations, as Cube shows it."""
        metric, zeros = self.metric(name), [0] * len(self.locations)
        cnodes = self.roots if metric.type == "INCLUSIVE" else depth_first(self.roots)
        combine = {"MINDOUBLE": min, "MAXDOUBLE": max}.get(metric.dtype, sum)
        return combine(value for cnode in cnodes for value in metric.rows.get(cnode, zeros))

    def metric_xml(self, metric):
        ghost = ' viztype="GHOST"' if metric.ghost else ""
        number = depth_first(self.metrics).index(metric)
        return (f'<metric id="{number}" type="{metric.type}"{ghost}>\n'
                + elements(disp_name=metric.name, uniq_name=metric.name, dtype=metric.dtype,
                           uom=metric.unit, val=metric.val, url="", descr="", cubepl=metric.cubepl)
                + "".join(map(self.metric_xml, metric.children)) + "</metric>\n")

    def program_xml(self):
        cnodes = {cnode: number for number, cnode in enumerate(depth_first(self.roots))}
        used = dict.fromkeys([cnode.region for cnode in cnodes] + self.uncalled)
        regions = {region: number for number, region in enumerate(used)}

        def cnode_xml(cnode):
            line = f' line="{cnode.line}"' if cnode.line >= 0 else ""
            return (f'<cnode id="{cnodes[cnode] if cnode.id is None else cnode.id}"{line}'
                    f' calleeId="{regions[cnode.region]}">\n'
                    + "".join(f'<parameter partype="{kind}" parkey={quoteattr(key)}'
                              f" parvalue={quoteattr(str(value))}/>\n"
                              for kind, key, value in cnode.parameters)
                    + "".join(map(cnode_xml, cnode.children)) + "</cnode>\n")

        return "".join(
            f'<region id="{number}" mod={quoteattr(each.mod)} begin="{each.begin}"'
            f' end="{each.end}">\n'
            + elements(name=each.name, mangled_name=each.mangled_name or each.name,
                       paradigm=each.paradigm, role=each.role, url="", descr=each.descr)
            + attr_elements(each.attrs) + "</region>\n"
            for each, number in regions.items()) + "".join(map(cnode_xml, self.roots))

    def system_xml(self):
        hosts, groups = {}, 0
        for number, each in enumerate(self.locations):
            hosts.setdefault(each.host, {}).setdefault(each.rank, []).append(
                f'<location Id="{number}">\n'
                + elements(name=f"thread {each.thread}", rank=each.thread, type="thread")
                + "</location>\n")
        text = '<systemtreenode Id="0">\n<name>cluster</name>\n<class>machine</class>\n'
        for number, (host, ranks) in enumerate(hosts.items(), 1):
            text += f'<systemtreenode Id="{number}">\n{elements(name=host)}<class>node</class>\n'
            for rank, threads in ranks.items():
                text += (f'<locationgroup Id="{groups}">\n'
                         + elements(name=f"MPI Rank {rank}", rank=rank, type="process")
                         + "".join(threads) + "</locationgroup>\n")
                groups += 1
            text += "</systemtreenode>\n"
        return text + "</systemtreenode>\n"

    def anchor(self):
        return ('<?xml version="1.0" encoding="UTF-8"?>\n<cube version="4.4">\n'
                + attr_elements(self.attrs.items()) + "<doc><mirrors></mirrors></doc>\n"
                + f"<metrics>\n{''.join(map(self.metric_xml, self.metrics))}</metrics>\n"
                + f"<program>\n{self.program_xml()}</program>\n"
                + f"<system>\n{self.system_xml()}<topologies></topologies>\n</system>\n</cube>\n")

    def members(self, order="<", dense=False, compress=False, gzip_anchor=False):
        members = {}
        for number, metric in enumerate(depth_first(self.metrics)):
            if not metric.rows:
                continue
            name = f"{'ghost_' if metric.ghost else ''}{number}"
            code = CODES[metric.dtype]
            zeros = [(0,) * len(code) if len(code) > 1 else 0] * len(self.locations)
            rows = {position: metric.rows.get(cnode, zeros)
                    for position, cnode in enumerate(index_order(self.roots, metric.type))
                    if dense or cnode in metric.rows}
            members[name + ".index"] = b"CUBEX.INDEX" + (
                struct.pack(order + "IHB", 1, 0, 3) if dense
                else struct.pack(f"{order}IHBI{len(rows)}I", 1, 0, 1, len(rows), *rows))
            members[name + ".data"] = pack_rows(rows.values(), code, order, compress)
        if self.spec is not None:
            members["remapping.spec"] = self.spec.encode()
        anchor = self.anchor().encode()
        return {**members, "anchor.xml": gzip.compress(anchor) if gzip_anchor else anchor}

    def pack(self, **options):
        """The bytes of a .cubex file; options are those of `members`."""
        return tar(self.members(**options))


def unpack_rows(index, data, cnodes, code, location_count):
    order = "<" if index[11] == 1 else ">"
    if index[17] == 1:
        count, = struct.unpack_from(order + "I", index, 18)
        cnodes = [cnodes[at] for at in struct.unpack_from(f"{order}{count}I", index, 22)]
    size = struct.calcsize(order + code) * location_count
    if data.startswith(b"Z"):
        start = 19 + 24 * struct.unpack_from(order + "Q", data, 11)[0]
        streams = {at: data[start + offset:start + offset + length]
                   for at, offset, length in struct.iter_unpack(order + "3Q", data[19:start])}
        rows = [zlib.decompress(streams[row * size]) for row in range(len(cnodes))]
    else:
        rows = [data[10 + row * size:10 + (row + 1) * size] for row in range(len(cnodes))]
    return {cnode: [value if len(code) > 1 else value[0]
                    for value in struct.iter_unpack(order + code, row)]
            for cnode, row in zip(cnodes, rows)}


def parse_attrs(element):
    return tuple((each.get("key"), each.get("value")) for each in element.findall("attr"))


def parse_region(element):
    return Region(element.findtext("name"), element.get("mod"), int(element.get("begin")),
                  int(element.get("end")), attrs=parse_attrs(element),
                  **{name: element.findtext(name, "")
                     for name in ("paradigm", "role", "mangled_name", "descr")})


def parse_cnode(element, regions):
    return Cnode(regions[element.get("calleeId")],
                 [parse_cnode(each, regions) for each in element.findall("cnode")],
                 tuple((each.get("partype"), each.get("parkey"), each.get("parvalue"))
                       for each in element.findall("parameter")),
                 int(element.get("line", -1)), int(element.get("id")))


def parse_locations(root):
    found = {int(thread.get("Id")): Location(int(group.findtext("rank")),
                                             int(thread.findtext("rank")), node.findtext("name"))
             for node in root.find("system").iter()
             for group in node if group.tag in ("locationgroup", "process")
             for thread in group if thread.tag in ("location", "thread")}
    return [found[number] for number in range(len(found))]


def parse(archive):
    """The Report in the bytes of a .cubex file. A dtype that is not in CODES gives no rows."""
    members = untar(archive)
    anchor = members["anchor.xml"]
    root = ElementTree.fromstring(gzip.decompress(anchor) if anchor[:2] == b"\x1f\x8b" else anchor)
    regions = {each.get("id"): parse_region(each) for each in root.findall("program/region")}
    roots = [parse_cnode(each, regions) for each in root.findall("program/cnode")]
    called = {cnode.region for cnode in depth_first(roots)}
    locations = parse_locations(root)

    def parse_metric(element):
        metric = Metric(element.findtext("uniq_name"), {}, element.findtext("dtype"),
                        element.get("type", "EXCLUSIVE"),
                        [parse_metric(each) for each in element.findall("metric")],
                        element.findtext("uom"), element.get("viztype") == "GHOST",
                        element.findtext("val"), element.findtext("cubepl"))
        name = f"{'ghost_' if metric.ghost else ''}{element.get('id')}"
        if name + ".data" in members and metric.dtype in CODES:
            metric.rows = unpack_rows(members[name + ".index"], members[name + ".data"],
                                      index_order(roots, metric.type), CODES[metric.dtype],
                                      len(locations))
        return metric

    spec = members.get("remapping.spec")
    return Report([parse_metric(each) for each in root.findall("metrics/metric")], roots, locations,
                  dict(parse_attrs(root)),
                  [each for each in regions.values() if each not in called],
                  None if spec is None else spec.decode())
