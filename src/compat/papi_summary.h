/* The content of papi_sum.json. */
#ifndef PPS_COMPAT_PAPI_SUMMARY_H
#define PPS_COMPAT_PAPI_SUMMARY_H

#include "model/profile.h"

#include <stdio.h>

/* Writes a profile that was sampled as PPS_RAW_CALLS. The caller checks the stream. */
int pps_papi_summary_write(const struct pps_profile *profile, bool derived, FILE *stream,
                           struct pps_error *error);

#endif
