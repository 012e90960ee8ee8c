/* One self-contained HTML page around some data. */
#ifndef PPS_WRITERS_HTML_PAGE_H
#define PPS_WRITERS_HTML_PAGE_H

#include "base/error.h"

#include <jansson.h>
#include <stdio.h>

/* In the browser, `pps.views[kind]` shows `data`: see page.js. Reals keep nine digits. Takes over
 * `data`, which is NULL when out of memory. The caller checks the stream for errors. */
int pps_html_write_page(const char *kind, json_t *data, FILE *stream, struct pps_error *error);

#endif
