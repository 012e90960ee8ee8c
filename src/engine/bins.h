/* The stage that gives regions their histogram of `time` and, on request, runs their distributions.
 * It follows the statistics, since bins lie between the extremes. */
#ifndef PPS_ENGINE_BINS_H
#define PPS_ENGINE_BINS_H

#include "engine/job.h"

/* Gives the run its rank bins, if it may have distributions and has none yet. The claims ascend,
 * and name `ranks` different ranks. */
int pps_bins_divide_ranks(const struct pps_batch *batch, struct pps_run *run,
                          const struct pps_claim *claims, size_t count, uint64_t ranks,
                          struct pps_error *error);

/* Collective. For reduced runs of many files, whose ranks the census has divided. */
int pps_batch_bin(struct pps_batch *batch, struct pps_error *error);

/* For a run that is read by region: bins the region, which `single` holds reduced. */
int pps_bins_take_region(const struct pps_batch *batch, struct pps_job *job, uint32_t region,
                         const struct pps_job *single, struct pps_error *error);
/* Collective. Once rank 0 has finished those runs, gives them the heaviest of all ranks'. */
int pps_bins_collect_regions(struct pps_batch *batch, struct pps_error *error);

#endif
