/* The clock for durations. */
#ifndef PPS_BASE_CLOCK_H
#define PPS_BASE_CLOCK_H

#include <time.h>

/* Seconds on the monotonic clock. Inline, so that the files which scripts/simulate compiles for
 * SimGrid read the simulated clock, and the others the real one. */
static inline double pps_clock_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
