/* Taking batches of a plan's runs through the stages, into a summary. */
#ifndef PPS_ENGINE_PIPELINE_H
#define PPS_ENGINE_PIPELINE_H

#include "engine/job.h"

struct pps_pipeline {
    const struct pps_team *team;
    /* With the progress callback on rank 0 alone. */
    struct pps_options options;
    struct pps_plan plan;
    struct pps_intake *intake;
    struct pps_source source;
    /* On rank 0 it has a place for each run of the plan. */
    struct pps_summary *summary;
    /* Packed, each after its position in the plan: the runs that the other ranks have finished
     * alone, and what any rank has loaded. */
    struct pps_buffer finished;
    /* By pps_clock_seconds. */
    double lap_start;
};

/* Books the time since the last lap, and passes the phase's status on. */
int pps_pipeline_lap(struct pps_pipeline *pipeline, enum pps_phase phase, int status);

/* On rank 0, once there is a plan: gives each of its runs a place in the summary. */
int pps_pipeline_make_places(struct pps_pipeline *pipeline, struct pps_error *error);

/* Collective over `team`. Takes the jobs, which are all read in one way, through all stages, and
 * frees their contents. */
int pps_pipeline_run(struct pps_pipeline *pipeline, const struct pps_team *team,
                     struct pps_job *jobs, size_t count, struct pps_error *error);

/* On rank 0, at the end: drops the runs and problems of files that turned out to be no profiles. */
void pps_pipeline_drop_unreal(struct pps_pipeline *pipeline);

#endif
