/* `parprofsum cube remap`: what cube_remap2 -d does. */
#ifndef PPS_COMPAT_CUBE_REMAP_H
#define PPS_COMPAT_CUBE_REMAP_H

#include "console/console.h"

struct pps_cube_remap_request {
    const char *input, *output;
    /* A spec's file. NULL: the spec that the input embeds, or else our own. */
    const char *spec;
    /* Leaves idle threads and imbalance at zero. */
    bool no_builtins;
};

/* Collective. It prints nothing, and the cause of a failure names the file. The output appears
 * whole or not at all. */
int pps_cube_remap(const struct pps_team *team, const struct pps_cube_remap_request *request,
                   struct pps_error *error);

/* Collective. The arguments start at argv[1]. */
enum pps_exit pps_cube_remap_main(const struct pps_team *team, int argc, char **argv);

#endif
