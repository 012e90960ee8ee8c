/* One rank's part of papi.json. */
#ifndef PPS_COMPAT_PAPI_DETAIL_H
#define PPS_COMPAT_PAPI_DETAIL_H

#include "readers/papi/file.h"

/* The objects around a rank's: the document and "ranks". */
enum { PPS_PAPI_RANK_DEPTH = 2 };

/* Appends the object of a settled file of layout 7. */
void pps_papi_detail_render(const struct pps_papi_file *file, bool derived, struct pps_buffer *out);

#endif
