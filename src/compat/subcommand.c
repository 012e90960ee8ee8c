#include "compat/subcommand.h"

#include <stdio.h>

enum pps_exit pps_subcommand_print(const struct pps_team *team, const char *text)
{
    struct pps_error error;

    if (pps_team_rank(team) == 0)
        fputs(text, stdout);
    return pps_console_flush(&error) < 0 ? pps_console_fail(team, &error) : PPS_EXIT_DONE;
}
