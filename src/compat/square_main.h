/* `parprofsum square`, which replaces Scalasca's square. */
#ifndef PPS_COMPAT_SQUARE_MAIN_H
#define PPS_COMPAT_SQUARE_MAIN_H

#include "console/console.h"

/* The main of `parprofsum summary`. */
typedef enum pps_exit pps_square_summary(const struct pps_team *team, int argc, char **argv);

/* Collective. It runs `summary` if there is no viewer on the PATH. */
enum pps_exit pps_compat_square_main(const struct pps_team *team, int argc, char **argv,
                                     pps_square_summary *summary);

#endif
