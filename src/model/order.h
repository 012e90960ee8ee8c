/* The one order of a run's regions and metrics, which depends on its files alone. */
#ifndef PPS_MODEL_ORDER_H
#define PPS_MODEL_ORDER_H

#include "model/profile.h"

/* Fills the empty `ordered` with what has samples in `profile`: regions depth first, siblings as
 * they were first met; `time` and `time_self`, then the other metrics by name. */
int pps_profile_order(const struct pps_profile *profile, struct pps_profile *ordered,
                      struct pps_error *error);

/* Files may disagree on a metric's kind or unit, and such values are never pooled. This gives each
 * namesake in an ordered profile a name of its own, such as "power (gauge)". */
int pps_profile_rename_namesakes(struct pps_profile *profile, struct pps_error *error);

/* Sets series_ids[i] to the position in `whole` of series i of `part`. */
int pps_profile_match(const struct pps_profile *part, const struct pps_profile *whole,
                      uint32_t *series_ids, struct pps_error *error);

#endif
