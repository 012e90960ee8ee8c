#include "model/rate.h"

#include <string.h>

const struct pps_rate pps_rates[PPS_RATES] = {
    {"ipc", "", "PAPI_TOT_INS", "PAPI_TOT_CYC", 1, false},
    {"mflops", "MFLOP/s", "PAPI_FP_OPS", PPS_TIME, 1e6, false},
    {"mflops_total", "MFLOP/s", "PAPI_FP_OPS", PPS_TIME, 1e6, true},
    {"mflips", "M/s", "PAPI_FP_INS", PPS_TIME, 1e6, false},
    {"mflips_total", "M/s", "PAPI_FP_INS", PPS_TIME, 1e6, true},
    {"mflops_sp", "MFLOP/s", "PAPI_SP_OPS", PPS_TIME, 1e6, false},
    {"mflops_sp_total", "MFLOP/s", "PAPI_SP_OPS", PPS_TIME, 1e6, true},
    {"mflops_dp", "MFLOP/s", "PAPI_DP_OPS", PPS_TIME, 1e6, false},
    {"mflops_dp_total", "MFLOP/s", "PAPI_DP_OPS", PPS_TIME, 1e6, true},
    {"mvec_sp", "M/s", "PAPI_VEC_SP", PPS_TIME, 1e6, false},
    {"mvec_sp_total", "M/s", "PAPI_VEC_SP", PPS_TIME, 1e6, true},
    {"mvec_dp", "M/s", "PAPI_VEC_DP", PPS_TIME, 1e6, false},
    {"mvec_dp_total", "M/s", "PAPI_VEC_DP", PPS_TIME, 1e6, true},
};

size_t pps_rate_named(const char *name)
{
    size_t rate = 0;

    while (rate < PPS_RATES && strcmp(pps_rates[rate].name, name) != 0)
        rate++;
    return rate;
}
