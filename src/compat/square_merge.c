#include "compat/square_merge.h"

#include "compat/cube_output.h"
#include "cube/merge.h"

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

/* Each rank copies a stretch of call paths of every metric. */
static int copy_stretch(const struct pps_team *team, struct pps_cube_merger *merger,
                        const struct pps_cube_writer *writer, struct pps_error *error)
{
    const struct pps_cube_anchor *anchor = &merger->anchor;
    size_t rank = (size_t)pps_team_rank(team), ranks = (size_t)pps_team_size(team);
    uint32_t first = (uint32_t)(anchor->cnodes.count * rank / ranks);
    uint32_t end = (uint32_t)(anchor->cnodes.count * (rank + 1) / ranks);

    for (uint32_t metric = 0; metric < anchor->metrics.count; metric++) {
        for (uint32_t cnode = first; cnode < end; cnode++) {
            if (!pps_cube_writer_has_row(writer, metric, cnode))
                continue;

            const void *values = pps_cube_merger_row(merger, metric, cnode, error);

            if (!values || pps_cube_write(writer, metric, cnode, 0, anchor->locations.count, values,
                                          error) < 0)
                return -1;
        }
    }
    return 0;
}

int pps_square_merge(const struct pps_team *team, const char *trace, const char *summary,
                     const char *output, struct pps_error *error)
{
    const char *const inputs[INPUTS] = {[TRACE] = trace, [SUMMARY] = summary};
    struct pps_cube_merger merger;
    struct pps_cube_output merged = {0};
    const struct pps_cube_content content = {&merger.anchor, pps_cube_merger_has_row, &merger};
    int status = pps_cube_merger_open(&merger, inputs, INPUTS, true, error);

    status = pps_team_agree(team, status < 0 ? -1 : keep_new_trees(&merger, error), error);
    if (status == 0)
        status = pps_cube_output_open(team, &merged, output, inputs, INPUTS, &content, error);
    if (status == 0) {
        status = copy_stretch(team, &merger, &merged.writer, error);
        status = pps_cube_output_publish(team, &merged, status, error);
    }
    pps_cube_output_discard(&merged);
    pps_cube_merger_close(&merger);
    return status;
}
