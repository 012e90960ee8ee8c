/* The subcommand that replaces HPCToolkit's hpcsummary. */
#ifndef PPS_COMPAT_HPCSUMMARY_MAIN_H
#define PPS_COMPAT_HPCSUMMARY_MAIN_H

#include "console/console.h"

/* Collective. argv[0] is the subcommand's name. */
enum pps_exit pps_compat_hpcsummary_main(const struct pps_team *team, int argc, char **argv);

#endif
