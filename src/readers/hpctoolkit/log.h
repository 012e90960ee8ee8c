/* The SUMMARY line of a process's log, in each form that hpcrun has written since 2009. */
#ifndef PPS_READERS_HPCTOOLKIT_LOG_H
#define PPS_READERS_HPCTOOLKIT_LOG_H

#include "input/file.h"

enum pps_hpctoolkit_count {
    PPS_HPCTOOLKIT_RECORDED,
    PPS_HPCTOOLKIT_BLOCKED,
    PPS_HPCTOOLKIT_ERRANT,
    PPS_HPCTOOLKIT_TROLLED,
    PPS_HPCTOOLKIT_COUNTS
};

/* Samples of all threads of the process. */
struct pps_hpctoolkit_log {
    /* -1 where the line's form lacks the count: the first has no recorded samples, and those before
     * 2011 have no trolled ones. */
    int64_t counts[PPS_HPCTOOLKIT_COUNTS];
};

/* Fails if the log has no whole SUMMARY line, as that of a killed process has not. */
int pps_hpctoolkit_log_parse(const struct pps_input *input, struct pps_hpctoolkit_log *log,
                             struct pps_error *error);

#endif
