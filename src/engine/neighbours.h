/* Asking for work. The ranks of a team stand in rings, and each asks the one before it until it
 * is refused. No rank waits for longer than its neighbour takes between two looks. */
#ifndef PPS_ENGINE_NEIGHBOURS_H
#define PPS_ENGINE_NEIGHBOURS_H

#include "base/buffer.h"
#include "engine/team_mpi.h"

struct pps_neighbours {
    const struct pps_team *team;
    /* The next rank's question, or MPI_REQUEST_NULL once it has been refused. */
    MPI_Request question;
    double next_look;
};

/* Collective, as far as every rank must then call pps_neighbours_ask until it is refused. */
void pps_neighbours_open(struct pps_neighbours *neighbours, const struct pps_team *team);

/* Cheap enough to call for every file. If true, the next rank waits for pps_neighbours_answer. */
bool pps_neighbours_asked(struct pps_neighbours *neighbours);

/* An empty buffer is a refusal. */
void pps_neighbours_answer(struct pps_neighbours *neighbours, const struct pps_buffer *work);

/* For a rank with nothing to do, which therefore refuses the next one. True if `work` was filled,
 * or has failed. False ends the exchange. */
bool pps_neighbours_ask(struct pps_neighbours *neighbours, struct pps_buffer *work);

#endif
