/* `parprofsum cube check`: what cube_sanity does, and a verdict. */
#ifndef PPS_COMPAT_CUBE_CHECK_H
#define PPS_COMPAT_CUBE_CHECK_H

#include "console/console.h"

#include <stdio.h>

struct pps_cube_check_request {
    const char *input;
    /* Also reads all values, to look for negative ones. */
    bool full;
    /* Rank 0's streams for the long form and the short one. Either may be NULL. The caller flushes
     * and checks them. */
    FILE *report, *brief;
};

/* Collective. Fails, naming the file, if it cannot be read. Otherwise sets *damaged on all ranks,
 * and names on standard error each failed check that a healthy report would pass. */
int pps_cube_check(const struct pps_team *team, const struct pps_cube_check_request *request,
                   bool *damaged, struct pps_error *error);

enum pps_exit pps_cube_check_main(const struct pps_team *team, int argc, char **argv);

#endif
