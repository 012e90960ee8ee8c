/* The regions of a run that a page has room for. */
#ifndef PPS_WRITERS_HTML_SELECTION_H
#define PPS_WRITERS_HTML_SELECTION_H

#include "model/summary.h"

struct pps_html_selection {
    /* By region: its position in the page, or PPS_NONE. The caller frees it. */
    uint32_t *position;
    /* Hidden regions are not counted. */
    size_t left_out;
};

/* Takes the regions of the first `findings`, then those with most time until there are `most`. Each
 * comes with its ancestors. False when out of memory. */
bool pps_html_select(const struct pps_run *run, size_t findings, size_t most,
                     struct pps_html_selection *selection);

#endif
