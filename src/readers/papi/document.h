/* The general parser: PAPI's content in any JSON shape, with keys in any order. */
#ifndef PPS_READERS_PAPI_DOCUMENT_H
#define PPS_READERS_PAPI_DOCUMENT_H

#include "readers/papi/file.h"

/* Fills the file from the document, which becomes the file's even after a failure. */
int pps_papi_take_document(struct pps_papi_file *file, json_t *document, struct pps_error *error);

#endif
