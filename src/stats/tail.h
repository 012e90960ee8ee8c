/* Telling the largest of many times from the tail of their noise. docs/findings.md has the method
 * and its measured rates. */
#ifndef PPS_STATS_TAIL_H
#define PPS_STATS_TAIL_H

#include <stddef.h>

/* Nothing is called slow below this many times the usual. */
#define PPS_SLOW_RATIO 1.25

void pps_sort_descending(double *values, size_t count);

/* Of at least one sorted value: the one that lies this fraction of the way along, interpolated. */
double pps_sorted_at(const double *values, size_t count, double fraction);

/* Reorders the values. NaN if there are none. */
double pps_median(double *values, size_t count);

/* Of descending values, none negative: how many of the first stand apart from the rest. They are a
 * few at most, and none of fewer than four. */
size_t pps_tail_outliers(const double *values, size_t count);

#endif
