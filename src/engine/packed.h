/* Packed runs. One rank takes an archive through a pipeline of its own, as if it were a folder. */
#ifndef PPS_ENGINE_PACKED_H
#define PPS_ENGINE_PACKED_H

#include "engine/plan.h"

/* Adds the archive's runs, filtered, and its problems to the empty summary. Fails if the archive is
 * damaged, or if it was named and holds no profile; the cause does not name it. */
int pps_packed_summarise(const struct pps_planned_run *planned, const struct pps_options *options,
                         struct pps_summary *summary, struct pps_error *error);

#endif
