/* Sorting what is nearly sorted. */
#ifndef PPS_BASE_MERGE_H
#define PPS_BASE_MERGE_H

#include <stddef.h>

/* qsort, but in linear time for items that are a few ascending stretches which seldom interleave,
 * as are those gathered from ranks that took over each other's files. */
void pps_merge_sort(void *items, size_t count, size_t item_size,
                    int (*compare)(const void *, const void *));

#endif
