/* The overview of a campaign: a row for each run. */
#ifndef PPS_WRITERS_OVERVIEW_H
#define PPS_WRITERS_OVERVIEW_H

#include "model/summary.h"
#include "writers/grid.h"

/* The length of the folder, with its last slash, that starts the names of all runs; or 0. */
size_t pps_overview_folder(const struct pps_summary *summary);

/* Fills a zeroed grid. Names are given without that folder. */
void pps_overview_table(struct pps_grid *grid, const struct pps_summary *summary);

#endif
