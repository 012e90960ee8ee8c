/* A series and its shape, as arrays: a page holds many. Each is NULL when out of memory. */
#ifndef PPS_WRITERS_HTML_SERIES_DATA_H
#define PPS_WRITERS_HTML_SERIES_DATA_H

#include "model/summary.h"

#include <jansson.h>

/* [region, count, sum, mean, min, q25, median, q75, max, imbalance, rank, thread, host]. The last
 * three are those of the max. */
json_t *pps_html_series(uint32_t position, const struct pps_statistics *statistics,
                        const struct pps_hosts *hosts);

/* [region, histogram, heat], with [min, max, rank of the max] or null for each bin of ranks. */
json_t *pps_html_distribution(uint32_t position, const struct pps_distribution *distribution,
                              size_t rank_bins);

/* [[first, last]], or [] where no series needs them. */
json_t *pps_html_rank_bins(const struct pps_distributions *distributions);

#endif
