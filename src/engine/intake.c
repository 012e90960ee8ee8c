/* The read stage. */
#include "engine/job.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct pps_intake {
    const struct pps_plan *plan;
    const struct pps_options *options;
    struct pps_sink *sink;
    /* By reader: its state, once it has been needed. */
    PPS_ARRAY(void *) states;
    struct pps_buffer content, path;
    /* Files are opened within their folder, which spares the file system a look-up of its path. */
    uint32_t folder;
    int folder_descriptor;
    uint64_t files_read;
};

struct pps_intake *pps_intake_create(const struct pps_plan *plan, const struct pps_options *options)
{
    struct pps_intake *intake = malloc(sizeof *intake);

    if (!intake)
        return NULL;
    *intake = (struct pps_intake){.plan = plan,
                                  .options = options,
                                  .sink = pps_sink_create(options),
                                  .folder = PPS_NONE,
                                  .folder_descriptor = -1};
    if (intake->sink)
        return intake;
    free(intake);
    return NULL;
}

void pps_intake_destroy(struct pps_intake *intake)
{
    if (!intake)
        return;
    for (size_t i = 0; i < intake->states.count; i++)
        if (intake->states.items[i])
            pps_readers[i]->destroy(intake->states.items[i]);
    if (intake->folder_descriptor >= 0)
        close(intake->folder_descriptor);
    free(intake->states.items);
    pps_sink_destroy(intake->sink);
    pps_buffer_free(&intake->content);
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

static int load(struct pps_intake *intake, const struct pps_planned_file *file, const char *path,
                struct pps_error *error)
{
    const struct pps_plan *plan = intake->plan;
    const struct pps_reader *reader = pps_readers[plan->runs.items[file->run].reader];
    bool (*wanted)(const struct pps_input *) = file->tentative ? reader->recognises : NULL;

    if (file->folder != intake->folder) {
        if (intake->folder_descriptor >= 0)
            close(intake->folder_descriptor);
        intake->folder = file->folder;
        intake->folder_descriptor =
            open(plan->folders.items[file->folder], O_PATH | O_DIRECTORY | O_CLOEXEC);
    }
    if (intake->folder_descriptor < 0)
        return pps_file_read_if(AT_FDCWD, path, wanted, &intake->content, error);
    return pps_file_read_if(intake->folder_descriptor, plan->names.data + file->name, wanted,
                            &intake->content, error);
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

static int read_file(struct pps_intake *intake, struct pps_job *job, uint32_t number,
                     struct pps_error *error)
{
    const struct pps_planned_file *file = pps_plan_file(intake->plan, number);
    const char *path = pps_plan_path(intake->plan, number, &intake->path);
    uint32_t reader = job->planned->reader;

    if (pps_buffer_check(&intake->path, error) < 0)
        return -1;
    if (load(intake, file, path, error) < 0)
        return leave_out(job, path, file->tentative, error);

    struct pps_input input = {path, intake->content.data, intake->content.size, file->label};

    pps_sink_begin(intake->sink, &job->store);
    if (pps_readers[reader]->read(intake->states.items[reader], &input, intake->sink, error) < 0 ||
        pps_sink_check(intake->sink, error) < 0)
        return leave_out(job, path, false, error);
    return pps_sink_commit(intake->sink, number, error);
}

/* Shares are equal, so rank 0's pace stands for all, and progress costs no message. */
static void report_progress(struct pps_intake *intake)
{
    const struct pps_plan *plan = intake->plan;
    uint64_t share = plan->end - plan->first;

    if (intake->options->progress && ++intake->files_read < share)
        intake->options->progress(intake->options->progress_context,
                                  plan->files.count * intake->files_read / share,
                                  plan->files.count);
}

int pps_intake_read(struct pps_intake *intake, struct pps_job *job, const uint32_t *skip,
                    size_t skip_count, struct pps_error *error)
{
    const struct pps_plan *plan = intake->plan;
    uint32_t first = job->planned->first > plan->first ? job->planned->first : plan->first;
    uint32_t end = job->planned->end < plan->end ? job->planned->end : plan->end;
    size_t skipped = 0;

    pps_store_free(&job->store);
    pps_problems_free(&job->run.problems);
    if (prepare_reader(intake, job->planned->reader, error) < 0)
        return -1;
    for (uint32_t number = first; number < end; number++) {
        while (skipped < skip_count && skip[skipped] < number)
            skipped++;
        if (skipped < skip_count && skip[skipped] == number)
            continue;
        if (read_file(intake, job, number, error) < 0)
            return -1;
        report_progress(intake);
    }
    pps_store_close(&job->store);
    return 0;
}
