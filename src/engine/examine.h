/* The stage that examines how self time is spread over the ranks, in both ways of reading. */
#ifndef PPS_ENGINE_EXAMINE_H
#define PPS_ENGINE_EXAMINE_H

#include "engine/job.h"

/* Collective, after pps_batch_reduce. Gives rank 0 each run's spreads. Up to PPS_SPREADS ranks
 * examine a region each, and hold one record for each profiled rank at a time. */
int pps_batch_examine(struct pps_batch *batch, struct pps_error *error);

/* For a run that is read by region. `single` is the reduced job whose only region holds all samples
 * of the outline's `region`. */
int pps_job_examine_region(struct pps_job *job, uint32_t region, const struct pps_job *single,
                           const struct pps_options *options, struct pps_error *error);

void pps_spreads_pack(const pps_spreads *spreads, struct pps_buffer *message);
/* Offers the packed spreads to the list. */
int pps_spreads_unpack(pps_spreads *spreads, const char **cursor, struct pps_error *error);

/* Once such a run's profile is ordered, gives its spreads the new numbers of their regions. */
void pps_run_renumber_spreads(struct pps_run *run);

#endif
