#include "cli/commands.h"

const struct pps_command pps_commands[] = {
    {"summary", NULL, "statistics over ranks for each region (the default)", pps_summary_main},
    {0},
};
