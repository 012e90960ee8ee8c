"""A run small enough to work out by hand.

Four ranks spend 2, 2, 2 and 6 s in main/solve, in two equal calls, 250 ms in main/io and 750 ms in
main itself. Each call of solve has 3e9 instructions, 2e9 cycles and 6e8 operations.
"""

from papi_files import Call, layout7, write_run

SECOND = 10**9


def events(calls):
    return {"PAPI_TOT_INS": 3 * 10**9 * calls, "PAPI_TOT_CYC": 2 * 10**9 * calls,
            "PAPI_FP_OPS": 6 * 10**8 * calls}


def rank_file(solving):
    solve = Call("solve", solving * SECOND // 2, events(1))
    io = Call("io", SECOND // 4, events(0))
    return layout7([Call("main", (solving + 1) * SECOND, events(2), [solve, solve, io])])


def write(directory):
    return write_run(directory, dict(enumerate(map(rank_file, (2, 2, 2, 6)))))
