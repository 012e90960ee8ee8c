/* What the derived notation of PAPI's script makes of events, in both of its outputs. */
#ifndef PPS_COMPAT_PAPI_DERIVED_H
#define PPS_COMPAT_PAPI_DERIVED_H

#include "model/rate.h"

#define PPS_PAPI_REAL_TIME_LABEL "Real time in s"
#define PPS_PAPI_CPU_TIME_LABEL "CPU time in s"
#define PPS_PAPI_NS_PER_SECOND 1e9

struct pps_papi_rate {
    /* A name in pps_rates, and the script's for it. */
    const char *name, *label;
};

/* In the script's order. A rate stands in for its operands. */
static const struct pps_papi_rate pps_papi_rates[] = {
    {"ipc", "IPC"},
    {"mflips", "MFLIPS/s"},
    {"mvec_sp", "Single precision vector/SIMD instructions rate in M/s"},
    {"mvec_dp", "Double precision vector/SIMD instructions rate in M/s"},
    {"mflops", "MFLOPS/s"},
    {"mflops_sp", "Single precision MFLOPS/s"},
    {"mflops_dp", "Double precision MFLOPS/s"},
};

enum { PPS_PAPI_RATES = sizeof pps_papi_rates / sizeof pps_papi_rates[0] };

#endif
