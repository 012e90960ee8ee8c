#include "engine/packed.h"

#include "engine/members.h"
#include "engine/pipeline.h"

#include <stdlib.h>

/* The runs of many files are one batch, since their members may come in any order. */
static int run_by_file(struct pps_pipeline *pipeline, struct pps_error *error)
{
    const struct pps_plan *plan = &pipeline->plan;
    struct pps_job *jobs = pps_array_zeroed(plan->runs.count, sizeof *jobs);
    size_t count = 0;

    if (!jobs)
        return pps_error_memory(error);
    for (size_t i = 0; i < plan->runs.count; i++)
        if (!plan->runs.items[i].path)
            jobs[count++].planned = &plan->runs.items[i];

    int status = count > 0 ? pps_pipeline_run(pipeline, pipeline->team, jobs, count, error) : 0;

    free(jobs);
    return status;
}

static int run_whole(void *context, struct pps_job *job, struct pps_error *error)
{
    struct pps_pipeline *pipeline = context;

    return pps_pipeline_run(pipeline, pipeline->team, job, 1, error);
}

static int run_all(struct pps_pipeline *pipeline, struct pps_members *members,
                   struct pps_error *error)
{
    pipeline->source = (struct pps_source){pps_members_read, members};
    members->intake = pipeline->intake = pps_intake_create(&pipeline->plan, &pipeline->options);
    if (!pipeline->intake)
        return pps_error_memory(error);
    if (pps_pipeline_make_places(pipeline, error) < 0 || run_by_file(pipeline, error) < 0 ||
        pps_members_offer_whole_runs(members, run_whole, pipeline, error) < 0)
        return -1;
    pps_pipeline_drop_unreal(pipeline);
    return 0;
}

/* Another file's problems are no news where nothing is a profile, unless the user asked. */
static int conclude(const struct pps_planned_run *planned, struct pps_summary *summary,
                    struct pps_error *error)
{
    if (summary->runs.count > 0)
        return 0;
    if (!planned->named)
        pps_problems_free(&summary->problems);
    else if (summary->problems.count == 0)
        return pps_error_set(error, "no profile in this archive");
    return 0;
}

int pps_packed_summarise(const struct pps_planned_run *planned, const struct pps_options *options,
                         struct pps_summary *summary, struct pps_error *error)
{
    struct pps_pipeline pipeline = {
        .team = pps_team_alone(), .options = *options, .summary = summary};
    struct pps_catalogue catalogue = {0};
    struct pps_members members = {
        .root = planned->path, .catalogue = &catalogue, .plan = &pipeline.plan};
    int status = pps_archive_open(planned->path, &members.archive, error);

    pipeline.options.progress = NULL;
    if (status == 0)
        status = pps_catalogue_read(&catalogue, members.archive, error);
    if (status == 0)
        status = pps_plan_discover_packed(&pipeline.plan, planned->path, &catalogue, options,
                                          &summary->problems, error);
    if (status == 0 && pipeline.plan.runs.count > 0)
        status = run_all(&pipeline, &members, error);
    pps_intake_destroy(pipeline.intake);
    pps_plan_free(&pipeline.plan);
    pps_catalogue_free(&catalogue);
    pps_archive_close(members.archive);
    return status == 0 ? conclude(planned, summary, error) : -1;
}
