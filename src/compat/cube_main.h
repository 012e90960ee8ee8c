/* `parprofsum cube`, which hands its arguments to one of the tools for CUBE reports. */
#ifndef PPS_COMPAT_CUBE_MAIN_H
#define PPS_COMPAT_CUBE_MAIN_H

#include "console/console.h"

enum pps_exit pps_compat_cube_main(const struct pps_team *team, int argc, char **argv);

#endif
