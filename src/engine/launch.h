/* Starting and ending the command's team. */
#ifndef PPS_ENGINE_LAUNCH_H
#define PPS_ENGINE_LAUNCH_H

#include "engine/team.h"

#include <stdbool.h>

/* Whether the environment shows that a launcher started this process. */
bool pps_launch_detected(void);

/* The launcher's number for this process, or 0: it says who speaks when there is no team. */
long pps_launch_rank(void);

/* Initialises MPI under a launcher or if forced, and gives the team of all ranks; otherwise gives
 * this process alone. Fails, with MPI ended again, if the launcher started several tasks that MPI
 * did not join: each would write the same files. Unless forced, it does not try an MPI that is
 * known not to join them. */
int pps_launch_start(bool force_mpi, const struct pps_team **team, struct pps_error *error);

/* Collective. Ends what pps_launch_start began. */
void pps_launch_finish(const struct pps_team *team);

#endif
