/* --metric, --region and --top. They hide parts of a finished run, and so change no number. */
#ifndef PPS_ANALYSIS_FILTER_H
#define PPS_ANALYSIS_FILTER_H

#include "model/options.h"
#include "model/summary.h"

int pps_filter_run(struct pps_run *run, const struct pps_options *options, struct pps_error *error);

#endif
