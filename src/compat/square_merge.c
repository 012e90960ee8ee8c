#include "compat/square_merge.h"

#include "compat/cube_merge.h"

#include <stdlib.h>

enum { TRACE, SUMMARY, INPUTS };

/* Takes from the union what the summary put into the trace's metric trees. */
static int keep_new_trees(struct pps_cube_merger *merger, struct pps_error *error)
{
    const struct pps_cube_anchor *trace = &merger->inputs[TRACE].report.anchor;
    struct pps_cube_metric *metrics = merger->anchor.metrics.items;
    uint32_t *from_trace = merger->inputs[TRACE].metrics;
    uint32_t *from_summary = merger->inputs[SUMMARY].metrics;
    uint32_t *places = pps_array_zeroed(merger->anchor.metrics.count, sizeof *places);
    uint32_t kept = 0, of_trace = 0;

    if (!places)
        return pps_error_memory(error);
    for (uint32_t i = 0; i < merger->anchor.metrics.count; i++) {
        struct pps_cube_metric metric = metrics[i];
        /* The union borrows the trace's strings, and keeps its order. */
        bool is_traced =
            of_trace < trace->metrics.count && metric.name == trace->metrics.items[of_trace].name;
        uint32_t parent = metric.parent == PPS_NONE ? PPS_NONE : places[metric.parent];
        /* New roots follow all of the trace's metrics. */
        bool in_new_tree =
            metric.parent == PPS_NONE || (parent != PPS_NONE && parent >= trace->metrics.count);

        places[i] = PPS_NONE;
        if (!is_traced && (!in_new_tree || pps_cube_metric_named(trace, metric.name) != PPS_NONE))
            continue;
        of_trace += is_traced;
        metric.id = places[i] = kept;
        metric.parent = parent;
        from_trace[kept] = from_trace[i];
        from_summary[kept] = is_traced ? PPS_NONE : from_summary[i];
        metrics[kept++] = metric;
    }
    merger->anchor.metrics.count = kept;
    free(places);
    return 0;
}

int pps_square_merge(const struct pps_team *team, const char *trace, const char *summary,
                     const char *output, struct pps_error *error)
{
    const char *const inputs[INPUTS] = {[TRACE] = trace, [SUMMARY] = summary};
    const struct pps_cube_merge_request request = {output, inputs, INPUTS, .first_wins = true};
    struct pps_cube_merger merger;
    int status = pps_cube_merger_open(&merger, inputs, INPUTS, request.first_wins, error);

    status = pps_team_agree(team, status < 0 ? -1 : keep_new_trees(&merger, error), error);
    if (status == 0)
        status = pps_cube_merge_write(team, &request, &merger, error);
    pps_cube_merger_close(&merger);
    return status;
}
