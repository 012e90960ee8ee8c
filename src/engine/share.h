/* The source that is the file system: a rank's share of the files.
 *
 * The plan makes shares equal by count, since sizes would cost a stat each. So a rank that is done
 * takes over half of what its neighbour has left, again and again. So a large file or a slow node
 * holds up fewer files, and a rank's files are in no order but that within each stretch. */
#ifndef PPS_ENGINE_SHARE_H
#define PPS_ENGINE_SHARE_H

#include "engine/job.h"

struct pps_share;

/* NULL when out of memory. */
struct pps_share *pps_share_create(const struct pps_plan *plan, struct pps_intake *intake,
                                   struct pps_fetch_limits limits);
/* Accepts NULL. */
void pps_share_destroy(struct pps_share *share);

/* The `read` of a struct pps_source whose context is a share. Collective, unless files are to be
 * skipped; ranks do not agree on its status. */
int pps_share_read(void *context, struct pps_batch *batch, const uint32_t *skip, size_t skip_count,
                   struct pps_error *error);

#endif
