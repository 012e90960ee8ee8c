"""Builds PAPI high-level output, byte for byte as libpapi writes it.

    main = Call("main", 3_000, {"PAPI_TOT_INS": 90}, children=[Call("solve", 2_000, {...})])
    write_run(scratch / "run", {0: layout7([main]), 1: layout7([main], [worker])})

    layout6({30262: [Total("solve", 3, 7_000, {"PAPI_TOT_INS": 90})]}, mhz=2000)

A value is an integer, or a Reads for a call that used PAPI_hl_read. A name is text or bytes and,
as in libpapi, is never escaped. A thread with no calls is idle: it is not listed, and if it comes
last it leaves libpapi's stray comma.
"""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Reads:
    value: int
    reads: list


@dataclass
class Call:
    """One call of a region in layout 7. `cycles` defaults to two for each nanosecond."""

    name: object
    nsec: object
    events: dict = field(default_factory=dict)
    children: list = field(default_factory=list)
    cycles: object = None


@dataclass
class Total:
    """All calls of a region on one thread in layout 6."""

    name: object
    count: int
    cycles: object
    events: dict = field(default_factory=dict)


_IDLE = object()


def layout7(*threads, instant=(), components=None, version="7.0.0.0", mhz=2000):
    """A file of PAPI 7. Each thread is a list of its outermost Calls.

    `instant` names the events of that type; `components` maps events to other than perf_event.
    """
    calls = [list(_in_entry_order(roots)) for roots in threads]
    events = [event for thread in calls for call, _ in thread for event in call.events]
    return _document({
        "papi_version": version,
        "cpu_info": "Test CPU",
        "max_cpu_rate_mhz": mhz,
        "min_cpu_rate_mhz": mhz,
        "event_definitions": {
            event: {"component": (components or {}).get(event, "perf_event"),
                    "type": "instant" if event in instant else "delta"} for event in events},
        "threads": {
            number: {"regions": {index: _call(*entry) for index, entry in enumerate(thread)}}
            if thread else _IDLE for number, thread in enumerate(calls)},
    })


def layout6(threads, mhz=2000):
    """A file of PAPI 6. `threads` maps each thread id to its list of Totals."""
    return _document({
        "cpu in mhz": mhz,
        "threads": [{"id": thread, "regions": [_total(total) for total in totals]}
                    if totals else _IDLE for thread, totals in threads.items()],
    })


def write_run(directory, files, layout=7):
    """Writes {rank: bytes} under PAPI's file names, and returns the directory.

    A rank that is text is one of the random names of layout 6.
    """
    directory = Path(directory)
    directory.mkdir(parents=True, exist_ok=True)
    for rank, content in files.items():
        name = f"rank_{rank:06d}.json" if layout == 7 else f"rank_{rank:0>4}"
        (directory / name).write_bytes(content)
    return directory


def _in_entry_order(roots):
    """Yields each call with the index of its parent."""
    pending = [(call, -1) for call in reversed(roots)]
    index = 0
    while pending:
        call, parent = pending.pop()
        yield call, parent
        pending += [(child, index) for child in reversed(call.children)]
        index += 1


def _values(values, whole_key):
    def spelled(value):
        if not isinstance(value, Reads):
            return value
        reads = {f"read_{number}": read for number, read in enumerate(value.reads, 1)}
        return {whole_key: value.value, **reads}

    return {name: spelled(value) for name, value in values.items()}


def _doubled(value):
    if isinstance(value, Reads):
        return Reads(2 * value.value, [2 * read for read in value.reads])
    return 2 * value


def _call(call, parent):
    cycles = _doubled(call.nsec) if call.cycles is None else call.cycles
    values = {"cycles": cycles, "real_time_nsec": call.nsec, **call.events}
    return {"name": call.name, "parent_region_id": parent, **_values(values, "region_value")}


def _total(total):
    values = _values({"cycles": total.cycles, **total.events}, "total")
    return {total.name: {"region_count": total.count, **values}}


def _document(members):
    return _encoded(members, b"\n") + b"\n"


def _encoded(value, line_start):
    if isinstance(value, dict):
        members = [(_encoded(key, b"") + b":", member) for key, member in value.items()]
        return b"{" + _lines(members, line_start) + b"}"
    if isinstance(value, list):
        return b"[" + _lines([(b"", member) for member in value], line_start) + b"]"
    return b'"' + (value if isinstance(value, bytes) else str(value).encode()) + b'"'


def _lines(members, line_start):
    inner = line_start + b"  "
    lines = [inner + label + _encoded(member, inner) + (b"," if number < len(members) else b"")
             for number, (label, member) in enumerate(members, 1) if member is not _IDLE]
    return b"".join(lines) + line_start
