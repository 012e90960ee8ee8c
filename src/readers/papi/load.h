/* From bytes to a checked file, by the scanner where it can and by Jansson otherwise. */
#ifndef PPS_READERS_PAPI_LOAD_H
#define PPS_READERS_PAPI_LOAD_H

#include "input/file.h"
#include "readers/papi/file.h"

/* Replaces the file's content, which is settled and valid for as long as the input's is. A number
 * in the input's name becomes its rank. */
int pps_papi_load(struct pps_papi_file *file, struct pps_input *input, struct pps_error *error);

#endif
