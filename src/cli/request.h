/* The command line of `parprofsum summary`, and its help. */
#ifndef PPS_CLI_REQUEST_H
#define PPS_CLI_REQUEST_H

#include "cli/outputs.h"
#include "console/console.h"
#include "model/options.h"

struct pps_request {
    const char *const *paths;
    size_t path_count;
    struct pps_options options;
    struct pps_outputs outputs;
    enum pps_when progress;
    bool quiet, timing, help, version;
};

/* Says what is wrong with the arguments, or returns PPS_EXIT_DONE. The request borrows from argv,
 * and is to be freed either way. */
enum pps_exit pps_request_parse(struct pps_request *request, const struct pps_team *team, int argc,
                                char **argv);
void pps_request_free(struct pps_request *request);

void pps_request_print_help(void);

#endif
