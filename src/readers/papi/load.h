/* From bytes to a checked file, by the scanner where it can and by Jansson otherwise. */
#ifndef PPS_READERS_PAPI_LOAD_H
#define PPS_READERS_PAPI_LOAD_H

#include "input/file.h"
#include "readers/papi/file.h"

/* Replaces the file's content, which is settled and valid for as long as the input's is. A number
 * in the input's name becomes its rank. The input has no window. */
int pps_papi_load(struct pps_papi_file *file, struct pps_input *input, struct pps_error *error);

/* The same through a window, so that a long file's calls are never all in memory. Returns 1 if the
 * taker has had them all, 0 if it must forget them and the file be loaded whole, or -1. */
int pps_papi_load_parts(struct pps_papi_file *file, struct pps_input *input,
                        const struct pps_papi_taker *taker, struct pps_error *error);

#endif
