/* Bringing the reports of an experiment directory up to date. */
#ifndef PPS_COMPAT_SQUARE_ARCHIVE_H
#define PPS_COMPAT_SQUARE_ARCHIVE_H

#include "compat/square_job.h"

/* Collective. Remaps, checks and merges in square->folder, and sets `shown` and `scored`. */
int pps_square_update(struct pps_square *square);

#endif
