/* parprofsum profstats, which replaces Arbor's script of that name. */
#ifndef PPS_COMPAT_PROFSTATS_MAIN_H
#define PPS_COMPAT_PROFSTATS_MAIN_H

#include "console/console.h"

/* Collective. argv[0] is the subcommand's name. */
enum pps_exit pps_compat_profstats_main(const struct pps_team *team, int argc, char **argv);

#endif
