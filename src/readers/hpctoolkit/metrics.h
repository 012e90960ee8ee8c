/* The metric table of a .hpcrun file, and what the names in it mean. */
#ifndef PPS_READERS_HPCTOOLKIT_METRICS_H
#define PPS_READERS_HPCTOOLKIT_METRICS_H

#include "base/array.h"
#include "readers/hpctoolkit/cursor.h"

struct pps_hpcrun_metric {
    struct pps_span name;
    /* What one stored unit stands for. */
    uint64_t period;
    /* Its values are doubles; otherwise they are unsigned integers. */
    bool real;
    /* It is worked out from other metrics, so its values do not add up. */
    bool computed;
};

/* By the file's own numbering. */
typedef PPS_ARRAY(struct pps_hpcrun_metric) pps_hpcrun_metrics;

/* Descriptors grew in release 2017.10, under the same version number. */
enum pps_hpcrun_descriptors { PPS_HPCRUN_SHORT, PPS_HPCRUN_LONG };

/* Replaces `metrics` with the table at the cursor. */
int pps_hpcrun_metrics_read(pps_hpcrun_metrics *metrics, struct pps_cursor *cursor,
                            enum pps_hpcrun_descriptors form, struct pps_error *error);

struct pps_hpcrun_clock {
    /* PPS_NONE if there is no clock. */
    uint32_t metric;
    double ticks_per_second;
    /* Tells the reader of a report what this clock measures. */
    const char *note;
};

/* The metric that `time` comes from: a wall clock before a CPU clock. */
struct pps_hpcrun_clock pps_hpcrun_metrics_clock(const pps_hpcrun_metrics *metrics);

/* Empty unless the name tells it. */
const char *pps_hpcrun_metric_unit(const struct pps_hpcrun_metric *metric);

#endif
