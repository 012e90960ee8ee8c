/* parprofsum summary: the main job. */
#include "cli/commands.h"
#include "cli/serve.h"
#include "cli/unmatched.h"
#include "writers/writer.h"

static const struct pps_syntax syntax = {
    .usage = "Usage: [mpirun -n N] parprofsum [COMMAND] [OPTION]... PATH...\n"
             "Summarise the per-rank files of a profiler. PATH is a file, or a directory that\n"
             "is searched recursively.",
    .exit_statuses = "Exit status: 0 done; 1 failed, nothing written; 2 wrong usage; 3 written, "
                     "but\nsome input was left out.",
    .formats = pps_writer_format,
};

static int write_summary(const void *summary, size_t format, const struct pps_style *style,
                         FILE *stream, struct pps_error *error)
{
    return pps_writers[format]->write(summary, style, stream, error);
}

/* Collective. */
static enum pps_exit summarise(const struct pps_team *team, struct pps_request *request)
{
    struct pps_summary *summary;
    enum pps_exit outcome =
        pps_serve_read(team, request, request->paths, request->path_count, &summary);

    if (summary) {
        pps_unmatched_warn(summary, &request->options);
        outcome = pps_serve_write(request, write_summary, summary, summary->seconds, outcome);
    }
    pps_summary_free(summary);
    return outcome;
}

enum pps_exit pps_summary_main(const struct pps_team *team, int argc, char **argv)
{
    return pps_serve(team, argc, argv, &syntax, NULL, summarise);
}
