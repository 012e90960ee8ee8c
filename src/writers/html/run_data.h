/* What the page's view of a run needs, within a budget. */
#ifndef PPS_WRITERS_HTML_RUN_DATA_H
#define PPS_WRITERS_HTML_RUN_DATA_H

#include "model/summary.h"

#include <jansson.h>

/* The `runs` of one page share a budget: each keeps the regions of its findings and those with most
 * time, and counts what it leaves out. run_model.js reads the result. NULL when out of memory. */
json_t *pps_html_run(const struct pps_run *run, size_t runs);

/* The first `most`, as [{file, cause}]. NULL when out of memory. */
json_t *pps_html_problems(const pps_problems *problems, size_t most);

#endif
