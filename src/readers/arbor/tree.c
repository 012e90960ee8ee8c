#include "readers/arbor/tree.h"

#include <inttypes.h>
#include <stdlib.h>

int pps_arbor_load(struct pps_arbor_tree *tree, struct pps_input *input, struct pps_error *error)
{
    if (pps_input_as_text(input, error) < 0 ||
        (!pps_arbor_scan(tree, input) && pps_arbor_parse(tree, input, error) < 0))
        return -1;
    if (tree->job_size > 0 && tree->rank >= tree->job_size)
        return pps_error_set(error, "\"rank\" is %" PRIu32 ", but \"communicators\" only %" PRIu32,
                             tree->rank, tree->job_size);
    return 0;
}

void pps_arbor_tree_free(struct pps_arbor_tree *tree)
{
    free(tree->nodes.items);
    json_decref(tree->document);
    *tree = (struct pps_arbor_tree){0};
}
