/* parprofsum summary: the main job. */
#include "cli/commands.h"
#include "cli/request.h"
#include "cli/unmatched.h"
#include "console/progress.h"
#include "engine/summarise.h"

static void print_timing(const struct pps_team *team, const struct pps_summary *summary,
                         double writing)
{
    static const char *const phases[PPS_PHASES] = {
        [PPS_DISCOVER] = "discover", [PPS_ASSIGN] = "assign", [PPS_READ] = "read",
        [PPS_UNIFY] = "unify",       [PPS_REDUCE] = "reduce", [PPS_DERIVE] = "derive"};
    double total = writing;

    for (size_t i = 0; i < PPS_PHASES; i++) {
        pps_console_say(team, "%-8s %9.3f s", phases[i], summary->seconds[i]);
        total += summary->seconds[i];
    }
    pps_console_say(team, "%-8s %9.3f s", "write", writing);
    pps_console_say(team, "%-8s %9.3f s", "total", total);
}

/* Collective. Refuses outputs that cannot be had, before the long read. */
static enum pps_exit check_outputs(const struct pps_team *team, const struct pps_request *request)
{
    const struct pps_outputs *outputs = &request->outputs;
    bool writes = pps_team_rank(team) == 0;
    struct pps_error error;
    int status = 0;

    if (outputs->files.count == 0)
        return PPS_EXIT_DONE;
    if (writes)
        status = pps_outputs_spare_inputs(outputs, request->paths, request->path_count, &error);
    if (pps_team_agree(team, status, &error) < 0)
        return pps_console_usage(team, NULL, "%s", error.text);
    if (pps_team_agree(team, writes ? pps_outputs_check(outputs, &error) : 0, &error) < 0)
        return pps_console_fail(team, &error);
    return PPS_EXIT_DONE;
}

/* Collective. */
static enum pps_exit summarise(const struct pps_team *team, struct pps_request *request)
{
    struct pps_options options = request->options;
    struct pps_summary *summary = NULL;
    struct pps_progress progress;
    struct pps_error error;

    pps_progress_attach(&progress, request->quiet ? PPS_NEVER : request->progress, &options);

    int status =
        pps_engine_summarise(team, request->paths, request->path_count, &options, &summary, &error);
    enum pps_exit outcome = pps_console_summary_problems(summary);

    if (status == 0 && summary) {
        double start = pps_progress_clock();

        pps_unmatched_warn(summary, &options);
        status = pps_outputs_write(&request->outputs, summary, &error);
        if (request->timing)
            print_timing(team, summary, pps_progress_clock() - start);
    }
    pps_summary_free(summary);
    return status < 0 ? pps_console_fail(team, &error) : outcome;
}

static enum pps_exit serve(const struct pps_team *team, struct pps_request *request)
{
    if (!request->help && !request->version) {
        enum pps_exit outcome = check_outputs(team, request);

        return outcome == PPS_EXIT_DONE ? summarise(team, request) : outcome;
    }
    if (pps_team_rank(team) == 0 && request->help)
        pps_request_print_help();
    else if (pps_team_rank(team) == 0)
        puts("parprofsum " PPS_VERSION);
    return PPS_EXIT_DONE;
}

enum pps_exit pps_summary_main(const struct pps_team *team, int argc, char **argv)
{
    struct pps_request request;
    enum pps_exit outcome = pps_request_parse(&request, team, argc, argv);

    if (outcome == PPS_EXIT_DONE)
        outcome = serve(team, &request);
    pps_request_free(&request);
    return outcome;
}
