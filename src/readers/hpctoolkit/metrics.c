#include "readers/hpctoolkit/metrics.h"

#include "base/limits.h"

enum { FLAG_BYTES = 16, LONG_FORM_BYTES = 20 };
/* Positions among the flag bytes, and what they may hold. */
enum { ORIGIN = 0, VALUE_TYPE = 2, RESERVED = 8 };
enum { RAW = 1, FINAL = 2, DERIVED = 3 };
enum { UNSIGNED_VALUES = 1, REAL_VALUES = 2 };

static const char wall_note[] =
    "Time is sampled from the wall clock, which also runs while a thread sleeps, as the MPI "
    "library's own threads do: a sum over threads is not elapsed time.";
static const char cpu_note[] =
    "Time is sampled CPU time. A thread counts only where it has samples, so idle ones are absent.";

/* The first that a file has gives `time`. */
static const struct {
    const char *name;
    const char *note;
} clocks[] = {
    {"REALTIME (", wall_note},
    {"CPUTIME (", cpu_note},
    {"WALLCLOCK (", "Time is sampled by WALLCLOCK. A thread counts only where it has samples."},
    {"perf::cpu-clock", cpu_note},
    {"perf::task-clock", cpu_note},
};

static const struct unit {
    const char *ending;
    const char *name;
    /* 0 unless it is a unit of time. */
    double per_second;
} units[] = {
    {" (sec)", "s", 1},
    {" (usec)", "us", 1e6},
    {" (us)", "us", 1e6},
    {"perf::cpu-clock", "ns", 1e9},
    {"perf::task-clock", "ns", 1e9},
    {" (B)", "B", 0},
    {"", "", 0},
};

static int read_descriptor(struct pps_hpcrun_metric *metric, struct pps_cursor *cursor,
                           enum pps_hpcrun_descriptors form, struct pps_error *error)
{
    metric->name = pps_cursor_text(cursor);
    pps_cursor_text(cursor); /* description */

    const char *flags = pps_cursor_take(cursor, 1, FLAG_BYTES);

    metric->period = pps_cursor_u64(cursor);
    metric->computed = pps_cursor_text(cursor).length > 0;
    pps_cursor_text(cursor); /* display format */
    pps_cursor_take(cursor, form == PPS_HPCRUN_LONG, LONG_FORM_BYTES);
    if (!flags || cursor->overrun || memchr(metric->name.text, '\0', metric->name.length))
        return pps_cursor_fail("metric table", error);
    metric->real = flags[VALUE_TYPE] == REAL_VALUES;

    bool measured = (flags[ORIGIN] == RAW || flags[ORIGIN] == FINAL) &&
                    (metric->real || flags[VALUE_TYPE] == UNSIGNED_VALUES);
    bool computed = metric->computed && flags[ORIGIN] >= RAW && flags[ORIGIN] <= DERIVED;

    if ((!measured && !computed) || pps_big_u64(flags + RESERVED) != 0)
        return pps_error_set(error, "a metric's flags are damaged, or in an early encoding that "
                                    "is not supported");
    return 0;
}

int pps_hpcrun_metrics_read(pps_hpcrun_metrics *metrics, struct pps_cursor *cursor,
                            enum pps_hpcrun_descriptors form, struct pps_error *error)
{
    uint32_t count = pps_cursor_u32(cursor);
    struct pps_hpcrun_metric metric;

    metrics->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == PPS_MAX_METRICS)
            return pps_error_set(error, "the file has more than %d metrics", PPS_MAX_METRICS);
        if (read_descriptor(&metric, cursor, form, error) < 0)
            return -1;
        if (!PPS_PUSH(*metrics, metric))
            return pps_error_memory(error);
    }
    return cursor->overrun ? pps_cursor_fail("metric table", error) : 0;
}

/* The last unit's ending is empty, and so fits any name. */
static const struct unit *unit_of(const struct pps_hpcrun_metric *metric)
{
    const struct unit *unit = units;

    while (!pps_span_ends(metric->name, unit->ending))
        unit++;
    return unit;
}

const char *pps_hpcrun_metric_unit(const struct pps_hpcrun_metric *metric)
{
    return unit_of(metric)->name;
}

struct pps_hpcrun_clock pps_hpcrun_metrics_clock(const pps_hpcrun_metrics *metrics)
{
    for (size_t clock = 0; clock < PPS_COUNT(clocks); clock++) {
        for (uint32_t i = 0; i < metrics->count; i++) {
            const struct pps_hpcrun_metric *metric = &metrics->items[i];

            if (!metric->computed && pps_span_starts(metric->name, clocks[clock].name) &&
                unit_of(metric)->per_second > 0)
                return (struct pps_hpcrun_clock){i, unit_of(metric)->per_second,
                                                 clocks[clock].note};
        }
    }
    return (struct pps_hpcrun_clock){.metric = PPS_NONE};
}
