/* The read stage. */
#include "engine/job.h"

#include <stdlib.h>

struct pps_intake {
    const struct pps_plan *plan;
    const struct pps_options *options;
    struct pps_sink *sink;
    struct pps_fetcher *fetcher;
    /* By reader: its state, once it has been needed. */
    PPS_ARRAY(void *) states;
    struct pps_buffer path;
    uint64_t files_read;
};

static struct pps_fetch_order describe_file(const void *context, size_t number)
{
    const struct pps_plan *plan = context;
    const struct pps_planned_file *file = pps_plan_file(plan, (uint32_t)number);
    const struct pps_reader *reader = pps_readers[plan->runs.items[file->run].reader];

    return (struct pps_fetch_order){plan->folders.items[file->folder],
                                    pps_plan_name(plan, (uint32_t)number),
                                    file->tentative ? reader->recognises : NULL,
                                    plan->runs.items[file->run].path ? PPS_FETCH_NOTHING
                                    : reader->slides                 ? PPS_FETCH_START
                                                                     : PPS_FETCH_CONTENT};
}

struct pps_intake *pps_intake_create(const struct pps_team *team, const struct pps_plan *plan,
                                     const struct pps_options *options)
{
    struct pps_intake *intake = malloc(sizeof *intake);

    if (!intake)
        return NULL;
    *intake =
        (struct pps_intake){.plan = plan,
                            .options = options,
                            .sink = pps_sink_create(options),
                            .fetcher = pps_fetcher_create(
                                pps_team_fetch_limits(team, options->opens), describe_file, plan)};
    if (intake->sink && intake->fetcher)
        return intake;
    pps_intake_destroy(intake);
    return NULL;
}

void pps_intake_destroy(struct pps_intake *intake)
{
    if (!intake)
        return;
    for (size_t i = 0; i < intake->states.count; i++)
        if (intake->states.items[i])
            pps_readers[i]->destroy(intake->states.items[i]);
    free(intake->states.items);
    pps_fetcher_destroy(intake->fetcher);
    pps_sink_destroy(intake->sink);
    pps_buffer_free(&intake->path);
    free(intake);
}

static int prepare_reader(struct pps_intake *intake, uint32_t reader, struct pps_error *error)
{
    while (intake->states.count <= reader)
        if (!PPS_PUSH(intake->states, NULL))
            return pps_error_memory(error);
    if (intake->states.items[reader] || !pps_readers[reader]->create)
        return 0;
    intake->states.items[reader] = pps_readers[reader]->create();
    return intake->states.items[reader] ? 0 : pps_error_memory(error);
}

/* Where the files end that this rank reads one after the other from the job on. Its share is the
 * end of a shared run, whole runs, and the start of a shared run; the whole ones are read first. */
static uint32_t end_of_stretch(const struct pps_plan *plan, const struct pps_planned_run *run)
{
    const struct pps_planned_run *last = &plan->runs.items[pps_plan_file(plan, plan->end - 1)->run];

    if (run->shared)
        return run->end < plan->end ? run->end : plan->end;
    return last->shared ? last->first : plan->end;
}

/* Turns a file's failure into a problem of the run, unless it is fatal. */
static int leave_out(struct pps_job *job, const char *path, bool doubtful, struct pps_error *error)
{
    pps_problems *problems = &job->run.problems;

    if (error->fatal || pps_problems_add(problems, path, error->text, error) < 0)
        return -1;
    problems->items[problems->count - 1].doubtful = doubtful;
    return 0;
}

int pps_intake_take(struct pps_intake *intake, struct pps_job *job, uint32_t number,
                    struct pps_input *input, struct pps_error *error)
{
    const struct pps_planned_file *file = pps_plan_file(intake->plan, number);
    const char *path = pps_plan_path(intake->plan, number, &intake->path);
    uint32_t reader = job->planned->reader;

    if (pps_buffer_check(&intake->path, error) < 0)
        return -1;
    if (!input)
        return leave_out(job, path, file->tentative, error);
    input->path = path;
    input->label = file->label;
    pps_sink_begin(intake->sink, &job->store);
    if (pps_readers[reader]->read(intake->states.items[reader], input, intake->sink, error) < 0 ||
        pps_sink_check(intake->sink, error) < 0)
        return leave_out(job, path, false, error);
    return pps_sink_commit(intake->sink, number, error);
}

static int read_file(struct pps_intake *intake, struct pps_job *job, uint32_t number,
                     struct pps_error *error)
{
    struct pps_input input = {.path = ""};
    int status = pps_fetcher_get(intake->fetcher, number,
                                 end_of_stretch(intake->plan, job->planned), &input, error);

    return pps_intake_take(intake, job, number, status == 0 ? &input : NULL, error);
}

/* Shares are equal, so rank 0's pace stands for all, and progress costs no message. */
void pps_intake_count_file(struct pps_intake *intake)
{
    const struct pps_plan *plan = intake->plan;
    uint64_t share = plan->end - plan->first;

    if (intake->options->progress && ++intake->files_read < share)
        intake->options->progress(intake->options->progress_context,
                                  plan->files.count * intake->files_read / share,
                                  plan->files.count);
}

int pps_intake_begin(struct pps_intake *intake, struct pps_job *job, struct pps_error *error)
{
    pps_store_free(&job->store);
    pps_problems_free(&job->run.problems);
    return prepare_reader(intake, job->planned->reader, error);
}

static int read_job(struct pps_intake *intake, struct pps_job *job, const uint32_t *skip,
                    size_t skip_count, struct pps_error *error)
{
    const struct pps_plan *plan = intake->plan;
    uint32_t first = job->planned->first > plan->first ? job->planned->first : plan->first;
    uint32_t end = job->planned->end < plan->end ? job->planned->end : plan->end;
    size_t skipped = 0;

    if (pps_intake_begin(intake, job, error) < 0)
        return -1;
    for (uint32_t number = first; number < end; number++) {
        while (skipped < skip_count && skip[skipped] < number)
            skipped++;
        if (skipped < skip_count && skip[skipped] == number)
            continue;
        if (read_file(intake, job, number, error) < 0)
            return -1;
        pps_intake_count_file(intake);
    }
    pps_store_close(&job->store);
    return 0;
}

int pps_intake_read(void *context, struct pps_batch *batch, const uint32_t *skip, size_t skip_count,
                    struct pps_error *error)
{
    for (size_t job = 0, first = 0, end = 0; job < batch->count; job++, first = end) {
        while (end < skip_count && skip[end] < batch->jobs[job].planned->end)
            end++;
        if ((skip_count == 0 || end > first) &&
            read_job(context, &batch->jobs[job], skip ? skip + first : NULL, end - first, error) <
                0)
            return -1;
    }
    return 0;
}
