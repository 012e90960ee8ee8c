/* Files that give finished runs, archives among them. One rank reads each, and its runs travel to
 * rank 0 with those that ranks have finished alone. */
#ifndef PPS_ENGINE_LOADED_H
#define PPS_ENGINE_LOADED_H

#include "engine/plan.h"

/* Whether the entry of the plan is such a file, and so stands for any number of runs. */
bool pps_is_loaded(const struct pps_planned_run *planned);

/* Reads the file, and appends its filtered runs and its problems to the message. A bad file becomes
 * a problem, and gives nothing else. */
int pps_loaded_pack(const struct pps_planned_run *planned, const struct pps_options *options,
                    struct pps_buffer *message, struct pps_error *error);

/* Appends one file's runs and problems to the summary's. */
int pps_loaded_unpack(struct pps_summary *summary, const char **cursor, struct pps_error *error);

/* Restores the order of the runs and problems. Runs of one name and format keep theirs. */
int pps_loaded_sort(struct pps_summary *summary, struct pps_error *error);

#endif
