#include "model/statistics.h"

#include <string.h>

static const char *const names[PPS_STATISTICS] = {"count", "sum",    "mean", "stddev", "min",
                                                  "q25",   "median", "q75",  "max",    "imbalance"};

const char *pps_statistic_name(enum pps_statistic which)
{
    return names[which];
}

enum pps_statistic pps_statistic_named(const char *name)
{
    enum pps_statistic which = 0;

    while (which < PPS_STATISTICS && strcmp(names[which], name) != 0)
        which++;
    return which;
}

struct pps_number pps_statistic_get(const struct pps_statistics *statistics,
                                    enum pps_statistic which)
{
    switch (which) {
    case PPS_STAT_COUNT:
        return pps_number_integer(statistics->count);
    case PPS_STAT_SUM:
        return statistics->sum;
    case PPS_STAT_MEAN:
        return pps_number_real(statistics->mean);
    case PPS_STAT_STDDEV:
        return pps_number_real(statistics->stddev);
    case PPS_STAT_MIN:
        return statistics->min;
    case PPS_STAT_Q25:
        return statistics->q25;
    case PPS_STAT_MEDIAN:
        return statistics->median;
    case PPS_STAT_Q75:
        return statistics->q75;
    case PPS_STAT_MAX:
        return statistics->max;
    case PPS_STAT_IMBALANCE:
        if (statistics->mean != 0)
            return pps_number_real(pps_number_value(statistics->max) / statistics->mean);
        break;
    case PPS_STATISTICS:
        break;
    }
    return (struct pps_number){0};
}
