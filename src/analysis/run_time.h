/* How long a run took. */
#ifndef PPS_ANALYSIS_RUN_TIME_H
#define PPS_ANALYSIS_RUN_TIME_H

#include "model/summary.h"

/* Seconds on the slowest location, whatever was filtered; NaN without `time`. With one root this
 * is its largest `time`. With several it is the most that their statistics prove, since their
 * maxima may lie on different locations: see docs/campaigns.md. */
double pps_run_time(const struct pps_run *run);

#endif
