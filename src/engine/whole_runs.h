/* Files that are each a whole run. A folder may hold several accounts of one run, so the choice
 * waits until the walk has ended. */
#ifndef PPS_ENGINE_WHOLE_RUNS_H
#define PPS_ENGINE_WHOLE_RUNS_H

#include "engine/plan.h"

struct pps_candidate {
    /* Owned. */
    char *name;
    /* PPS_NONE for an archive. */
    uint32_t reader;
    uint32_t folder;
    /* See struct pps_name_facts. */
    uint32_t preference;
    /* The user gave this very file. */
    bool named;
};

typedef PPS_ARRAY(struct pps_candidate) pps_candidates;

/* Adds a run for each named file, and for the most preferred of each folder's others. A run has
 * its file's path for a name, or its folder's if it is the only one chosen there. */
int pps_plan_add_whole_runs(struct pps_plan *plan, pps_candidates *candidates,
                            struct pps_error *error);

/* Marks those as shared that are too large to leave to one of `ranks`. */
void pps_plan_share_whole_runs(struct pps_plan *plan, int ranks);

#endif
