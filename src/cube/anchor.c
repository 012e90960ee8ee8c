#include "cube/anchor.h"

#include <stdlib.h>
#include <string.h>

const char *const pps_cube_aggregation_names[PPS_CUBE_AGGREGATIONS] = {
    [PPS_CUBE_PLUS] = "plus", [PPS_CUBE_MINUS] = "minus", [PPS_CUBE_OVER_SYSTEM] = "aggr"};

void pps_cube_anchor_free(struct pps_cube_anchor *anchor)
{
    for (size_t i = 0; i < anchor->topologies.count; i++) {
        free(anchor->topologies.items[i].dimensions.items);
        free(anchor->topologies.items[i].coordinates.items);
    }
    free(anchor->metrics.items);
    free(anchor->cnodes.items);
    free(anchor->nodes.items);
    free(anchor->groups.items);
    free(anchor->regions.items);
    free(anchor->locations.items);
    free(anchor->topologies.items);
    pps_arena_free(&anchor->arena);
    *anchor = (struct pps_cube_anchor){0};
}

void pps_cube_anchor_link(struct pps_cube_anchor *anchor)
{
    struct pps_cube_cnode *cnodes = anchor->cnodes.items;
    uint32_t count = (uint32_t)anchor->cnodes.count;
    uint32_t position = 0;

    for (uint32_t i = 0; i < count; i++)
        cnodes[i].end = i + 1;
    for (uint32_t i = count; i-- > 0;)
        if (cnodes[i].parent != PPS_NONE && cnodes[cnodes[i].parent].end < cnodes[i].end)
            cnodes[cnodes[i].parent].end = cnodes[i].end;
    /* Going depth first, each cnode numbers all of its children at once. */
    for (uint32_t i = 0; i < count; i++) {
        if (cnodes[i].parent == PPS_NONE)
            cnodes[i].inclusive_position = position++;
        for (uint32_t child = i + 1; child < cnodes[i].end; child = cnodes[child].end)
            cnodes[child].inclusive_position = position++;
    }
}

uint32_t pps_cube_metric_named(const struct pps_cube_anchor *anchor, const char *name)
{
    for (uint32_t i = 0; i < anchor->metrics.count; i++)
        if (strcmp(anchor->metrics.items[i].name, name) == 0)
            return i;
    return PPS_NONE;
}

const char *pps_cube_pair_value(const struct pps_cube_pair *list, const char *key)
{
    while (list && strcmp(list->key, key) != 0)
        list = list->next;
    return list ? list->value : NULL;
}

static bool equals(const char *text, const char *word)
{
    return text && strcmp(text, word) == 0;
}

bool pps_cube_metric_is_ghost(const struct pps_cube_metric *metric)
{
    return equals(metric->viztype, "GHOST");
}

bool pps_cube_metric_is_inclusive(const struct pps_cube_metric *metric)
{
    return equals(metric->type, "INCLUSIVE");
}

bool pps_cube_metric_is_derived(const struct pps_cube_metric *metric)
{
    return strstr(metric->type, "DERIVED") != NULL;
}

bool pps_cube_metric_is_void(const struct pps_cube_anchor *anchor, uint32_t metric)
{
    while (metric != PPS_NONE && !equals(anchor->metrics.items[metric].val, "VOID"))
        metric = anchor->metrics.items[metric].parent;
    return metric != PPS_NONE;
}
