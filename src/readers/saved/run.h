/* One run of a saved summary. */
#ifndef PPS_READERS_SAVED_RUN_H
#define PPS_READERS_SAVED_RUN_H

#include "model/summary.h"
#include "readers/saved/cursor.h"

/* Fills the zeroed run, which the caller frees even after a failure. Regions that were filtered out
 * before it was saved come back hidden, as far as paths lead through them. */
int pps_saved_run_read(struct pps_json_cursor *cursor, struct pps_run *run,
                       struct pps_error *error);

#endif
