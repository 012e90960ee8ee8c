/* The read stage for a plan whose files are members of one archive. They are read as they come. */
#ifndef PPS_ENGINE_MEMBERS_H
#define PPS_ENGINE_MEMBERS_H

#include "engine/job.h"

/* All is borrowed. */
struct pps_members {
    /* The archive's path, with which those of the plan start. */
    const char *root;
    struct pps_archive *archive;
    const struct pps_catalogue *catalogue;
    const struct pps_plan *plan;
    struct pps_intake *intake;
};

/* A source's `read`, in one pass. Where a rank's files are parts of it, they wait in memory until
 * the last has come; otherwise one file is held at a time. */
int pps_members_read(void *context, struct pps_batch *batch, const uint32_t *skip,
                     size_t skip_count, struct pps_error *error);

typedef int pps_job_taker(void *context, struct pps_job *job, struct pps_error *error);

/* In one pass, gives `take` a job for each run that is one file, with a copy of that in memory. */
int pps_members_offer_whole_runs(const struct pps_members *members, pps_job_taker *take,
                                 void *context, struct pps_error *error);

#endif
