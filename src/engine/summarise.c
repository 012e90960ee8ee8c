#include "engine/summarise.h"

#include "analysis/derive.h"
#include "engine/exchange.h"
#include "engine/job.h"
#include "engine/loaded.h"
#include "engine/regionwise.h"
#include "model/pack.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

struct pipeline {
    const struct pps_team *team;
    /* With the progress callback on rank 0 alone. */
    struct pps_options options;
    struct pps_plan plan;
    struct pps_intake *intake;
    /* On rank 0 it has a place for each run of the plan. */
    struct pps_summary *summary;
    /* Packed, each after its position in the plan: the runs that the other ranks have finished
     * alone, and what any rank has loaded. */
    struct pps_buffer finished;
    double lap_start;
};

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Books the time since the last lap, and passes the phase's status on. */
static int lap(struct pipeline *pipeline, enum pps_phase phase, int status)
{
    double start = pipeline->lap_start;

    pipeline->lap_start = now();
    pipeline->summary->seconds[phase] += pipeline->lap_start - start;
    return status;
}

static int name_runs(struct pps_batch *batch, struct pps_error *error)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct pps_job *job = &batch->jobs[i];

        job->run.name = strdup(job->planned->name);
        job->run.format = strdup(pps_readers[job->planned->reader]->name);
        if (!job->run.name || !job->run.format)
            return pps_error_memory(error);
    }
    return 0;
}

/* Collective. The stages for runs of many files, up to their statistics. */
static int reduce_by_file(struct pipeline *pipeline, struct pps_batch *batch,
                          struct pps_error *error)
{
    int status = 0;

    for (size_t i = 0; status == 0 && i < batch->count; i++)
        status = pps_intake_read(pipeline->intake, &batch->jobs[i], NULL, 0, error);
    if (lap(pipeline, PPS_READ, pps_team_agree(batch->team, status, error)) < 0 ||
        pps_batch_census(batch, pipeline->intake, error) < 0 ||
        lap(pipeline, PPS_UNIFY, pps_batch_unify(batch, error)) < 0)
        return -1;
    return lap(pipeline, PPS_REDUCE, pps_batch_reduce(batch, error));
}

/* Collective. The same for runs of one file, where reading and reducing take turns. */
static int reduce_by_region(struct pipeline *pipeline, struct pps_batch *batch,
                            struct pps_error *error)
{
    int status = pps_batch_by_region(batch, error);

    pps_intake_count_file(pipeline->intake);
    return lap(pipeline, PPS_READ, status);
}

static int deliver(struct pipeline *pipeline, struct pps_batch *batch, struct pps_error *error)
{
    for (size_t i = 0; pps_team_rank(batch->team) == 0 && i < batch->count; i++) {
        struct pps_run *run = &batch->jobs[i].run;
        size_t position = (size_t)(batch->jobs[i].planned - pipeline->plan.runs.items);

        if (pps_derive_run(run, &pipeline->options, error) < 0)
            return -1;
        if (pps_team_rank(pipeline->team) == 0) {
            pipeline->summary->runs.items[position] = *run;
            *run = (struct pps_run){0};
        } else {
            PPS_PACK(&pipeline->finished, position);
            pps_run_pack(run, &pipeline->finished);
        }
    }
    return 0;
}

/* Collective over `team`. Takes the jobs, which are all read in one way, through all stages, and
 * frees their contents. */
static int run_batch(struct pipeline *pipeline, const struct pps_team *team, struct pps_job *jobs,
                     size_t count, struct pps_error *error)
{
    struct pps_batch batch = {team, &pipeline->plan, &pipeline->options, jobs, count};
    int status = pps_team_agree(team, name_runs(&batch, error), error);

    if (status == 0)
        status = jobs->planned->path ? reduce_by_region(pipeline, &batch, error)
                                     : reduce_by_file(pipeline, &batch, error);
    if (status == 0)
        status = pps_team_agree(team, deliver(pipeline, &batch, error), error);
    for (size_t i = 0; i < count; i++) {
        pps_store_free(&jobs[i].store);
        pps_run_free(&jobs[i].run);
        free(jobs[i].samples);
    }
    return lap(pipeline, PPS_DERIVE, status);
}

static int run_alone(struct pipeline *pipeline, struct pps_job *job, struct pps_error *error)
{
    size_t position = (size_t)(job->planned - pipeline->plan.runs.items);

    if (!pps_is_loaded(job->planned))
        return run_batch(pipeline, pps_team_alone(), job, 1, error);
    PPS_PACK(&pipeline->finished, position);

    int status = pps_loaded_pack(job->planned, &pipeline->options, &pipeline->finished, error);

    pps_intake_count_file(pipeline->intake);
    return lap(pipeline, PPS_READ, status);
}

/* A rank first finishes the runs that are all its own, one at a time and with no message. */
static int run_jobs(struct pipeline *pipeline, struct pps_error *error)
{
    const struct pps_plan *plan = &pipeline->plan;
    /* Those that are read by file, and those that are read by region. */
    PPS_ARRAY(struct pps_job) shared[2] = {0};

    pipeline->intake = pps_intake_create(pipeline->team, plan, &pipeline->options);

    int status = pipeline->intake ? 0 : pps_error_memory(error);

    for (size_t i = 0; status == 0 && i < plan->runs.count; i++) {
        struct pps_job job = {.planned = &plan->runs.items[i]};

        if (job.planned->shared)
            status = PPS_PUSH(shared[job.planned->path != NULL], job) ? 0 : pps_error_memory(error);
        else if (job.planned->first >= plan->first && job.planned->first < plan->end)
            status = run_alone(pipeline, &job, error);
    }
    status = pps_team_agree(pipeline->team, status, error);
    for (size_t i = 0; i < PPS_COUNT(shared); i++) {
        if (status == 0 && shared[i].count > 0)
            status = run_batch(pipeline, pipeline->team, shared[i].items, shared[i].count, error);
        free(shared[i].items);
    }
    if (pipeline->options.progress)
        pipeline->options.progress(pipeline->options.progress_context, plan->files.count,
                                   plan->files.count);
    return status;
}

static int discover(struct pipeline *pipeline, const char *const *paths, size_t count,
                    struct pps_error *error)
{
    struct pps_summary *summary = pipeline->summary;

    if (pps_plan_discover(&pipeline->plan, paths, count, &pipeline->options, &summary->problems,
                          error) < 0)
        return -1;
    summary->runs.items = pps_array_zeroed(pipeline->plan.runs.count, sizeof *summary->runs.items);
    if (!summary->runs.items)
        return pps_error_memory(error);
    summary->runs.count = summary->runs.capacity = pipeline->plan.runs.count;
    return 0;
}

/* Where some files are firmly named as profiles, those with other names need not be any. */
static void drop_doubts_beside_firm_names(struct pipeline *pipeline)
{
    const struct pps_plan *plan = &pipeline->plan;

    for (size_t i = 0; i < plan->runs.count; i++) {
        uint32_t file = plan->runs.items[i].first;

        while (file < plan->runs.items[i].end && pps_plan_file(plan, file)->tentative)
            file++;
        if (file < plan->runs.items[i].end)
            pps_problems_drop_doubtful(&pipeline->summary->runs.items[i].problems);
    }
}

/* Whether any of a run's files turned out to be a profile, good or bad. */
static bool is_real(const struct pps_run *run)
{
    for (size_t i = 0; i < run->problems.count; i++)
        if (!run->problems.items[i].doubtful)
            return true;
    return run->files > 0;
}

static void drop_unreal_runs(struct pps_summary *summary)
{
    size_t kept = 0;

    for (size_t i = 0; i < summary->runs.count; i++) {
        if (is_real(&summary->runs.items[i]))
            summary->runs.items[kept++] = summary->runs.items[i];
        else
            pps_run_free(&summary->runs.items[i]);
    }
    summary->runs.count = kept;
}

/* Loaded runs come after those of the plan, in the plan's order of their files. */
static int take_finished(struct pipeline *pipeline, struct pps_error *error)
{
    const struct pps_buffer *finished = &pipeline->finished;
    struct pps_summary *summary = pipeline->summary;
    int status = pps_buffer_check(finished, error);
    size_t position;

    for (const char *cursor = finished->data; status == 0 && pps_unpack_more(finished, cursor);) {
        PPS_UNPACK(&cursor, position);
        status = pps_is_loaded(&pipeline->plan.runs.items[position])
                     ? pps_loaded_unpack(summary, &cursor, error)
                     : pps_run_unpack(&summary->runs.items[position], &cursor, error);
    }
    return status;
}

static int conclude(struct pipeline *pipeline, const char *const *paths, size_t count,
                    struct pps_error *error)
{
    struct pps_summary *summary = pipeline->summary;
    size_t search_problems = summary->problems.count;
    bool usable = false;

    if (take_finished(pipeline, error) < 0)
        return -1;
    drop_doubts_beside_firm_names(pipeline);
    drop_unreal_runs(summary);
    if (pps_loaded_sort(summary, error) < 0)
        return -1;
    if (summary->runs.count == 0 && summary->problems.count == search_problems)
        return pps_plan_found_nothing(&pipeline->plan, paths, count, &pipeline->options, error);
    for (size_t i = 0; i < summary->runs.count; i++)
        usable |= summary->runs.items[i].files > 0;
    if (!usable)
        return pps_error_set(error, "no usable input");
    if (pipeline->options.strict && pps_summary_problem_count(summary) > 0)
        return pps_error_set(error, "the input has problems, and --strict allows none");
    return 0;
}

static int run_pipeline(struct pipeline *pipeline, const char *const *paths, size_t count,
                        struct pps_error *error)
{
    const struct pps_team *team = pipeline->team;
    bool root = pps_team_rank(team) == 0;
    int status = pipeline->summary ? 0 : pps_error_memory(error);

    if (status == 0 && root)
        status = lap(pipeline, PPS_DISCOVER, discover(pipeline, paths, count, error));
    if (pps_team_agree(team, status, error) < 0 ||
        lap(pipeline, PPS_ASSIGN, pps_plan_assign(team, &pipeline->plan, error)) < 0 ||
        run_jobs(pipeline, error) < 0 || pps_team_gather(team, &pipeline->finished, error) < 0)
        return -1;
    status = root ? lap(pipeline, PPS_DERIVE, conclude(pipeline, paths, count, error)) : 0;
    return pps_team_agree(team, status, error);
}

int pps_engine_summarise(const struct pps_team *team, const char *const *paths, size_t path_count,
                         const struct pps_options *options, struct pps_summary **summary,
                         struct pps_error *error)
{
    struct pipeline pipeline = {.team = team,
                                .options = *options,
                                .summary = calloc(1, sizeof *pipeline.summary),
                                .lap_start = now()};

    if (pps_team_rank(team) != 0)
        pipeline.options.progress = NULL;

    int status = run_pipeline(&pipeline, paths, path_count, error);

    *summary = pps_team_rank(team) == 0 ? pipeline.summary : NULL;
    if (!*summary)
        pps_summary_free(pipeline.summary);
    pps_intake_destroy(pipeline.intake);
    pps_plan_free(&pipeline.plan);
    pps_buffer_free(&pipeline.finished);
    return status;
}
