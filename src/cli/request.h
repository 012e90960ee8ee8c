/* The command line and the help of a subcommand that reads runs and writes a result. */
#ifndef PPS_CLI_REQUEST_H
#define PPS_CLI_REQUEST_H

#include "cli/outputs.h"
#include "console/console.h"
#include "model/options.h"

/* An option of one subcommand. `value` names its value in the help, and is NULL if it has none. */
struct pps_own_option {
    const char *name, *value, *help;
};

/* What sets such a subcommand apart. */
struct pps_syntax {
    /* NULL for the default command, whose help also lists the others. */
    const char *command;
    /* The help's first lines and its last, without a final newline. */
    const char *usage, *exit_statuses;
    /* Its own options, then one without a name. One replaces a shared option of its name. May be
     * NULL. */
    const struct pps_own_option *options;
    /* Takes options[option] into `settings`. A failure is wrong usage. */
    int (*apply)(void *settings, size_t option, const char *value, struct pps_error *error);
    /* The names of shared options that it lacks, then NULL. May be NULL. */
    const char *const *without;
    pps_format_at *formats;
};

struct pps_request {
    const struct pps_syntax *syntax;
    /* The subcommand's own, for syntax->apply. */
    void *settings;
    const char *const *paths;
    size_t path_count;
    struct pps_options options;
    struct pps_outputs outputs;
    enum pps_when progress;
    bool quiet, timing, help, version;
};

/* Says what is wrong with the arguments, or returns PPS_EXIT_DONE. The request is zeroed but for
 * its syntax and settings. It borrows from argv, and is to be freed either way. */
enum pps_exit pps_request_parse(struct pps_request *request, const struct pps_team *team, int argc,
                                char **argv);
void pps_request_free(struct pps_request *request);

void pps_request_print_help(const struct pps_syntax *syntax);

#endif
