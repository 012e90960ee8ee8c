/* The stages for runs that are one file, read by region. A rank reduces each of its regions at
 * once and alone, and keeps only the statistics. So memory does not grow with the samples, and one
 * merge at the end serves all runs of a batch. */
#ifndef PPS_ENGINE_REGIONWISE_H
#define PPS_ENGINE_REGIONWISE_H

#include "engine/job.h"

/* Collective. The team's ranks take each run's regions in turn. Rank 0 gets the runs as
 * pps_batch_reduce leaves them; one whose file is bad has that problem, and nothing else. */
int pps_batch_by_region(struct pps_batch *batch, struct pps_error *error);

#endif
