/* `parprofsum combine-output`, which replaces Comb's combine_output.lua. */
#ifndef PPS_COMPAT_COMBINE_MAIN_H
#define PPS_COMPAT_COMBINE_MAIN_H

#include "console/console.h"

/* Collective. */
enum pps_exit pps_compat_combine_main(const struct pps_team *team, int argc, char **argv);

#endif
