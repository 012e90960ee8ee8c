/* The subcommands. A new one is a function of this shape, and a line in cli/commands.c. */
#ifndef PPS_CLI_COMMANDS_H
#define PPS_CLI_COMMANDS_H

#include "console/console.h"

struct pps_command {
    const char *name;
    /* The program acts as this command when it is called by this name. May be NULL. */
    const char *link_name;
    const char *help;
    /* Collective. The arguments start at argv[1]. */
    enum pps_exit (*main)(const struct pps_team *team, int argc, char **argv);
};

/* All commands, the default first, then one without a name. */
extern const struct pps_command pps_commands[];

enum pps_exit pps_summary_main(const struct pps_team *team, int argc, char **argv);
enum pps_exit pps_compare_main(const struct pps_team *team, int argc, char **argv);
enum pps_exit pps_scaling_main(const struct pps_team *team, int argc, char **argv);

#endif
