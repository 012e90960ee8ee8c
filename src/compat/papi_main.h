/* parprofsum papi-hl-output-writer, which replaces PAPI's papi_hl_output_writer.py. */
#ifndef PPS_COMPAT_PAPI_MAIN_H
#define PPS_COMPAT_PAPI_MAIN_H

#include "console/console.h"

/* Collective. argv[0] is the subcommand's name. */
enum pps_exit pps_compat_papi_main(const struct pps_team *team, int argc, char **argv);

#endif
