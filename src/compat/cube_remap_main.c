#include "compat/cube_remap.h"
#include "compat/subcommand.h"

#include <getopt.h>

#define COMMAND "cube remap"

static const char help[] =
    "Usage: parprofsum cube remap [-r SPEC] [-n] -o OUT IN\n"
    "Sort the metrics of the CUBE report IN into a hierarchy (computation, MPI,\n"
    "OpenMP, wait states), as cube_remap2 -d -s does.\n"
    "\n"
    "  -o, --output OUT   the report to write\n"
    "  -r, --spec SPEC    the remapping spec; by default the one in IN, or else ours\n"
    "  -n, --no-builtins  do not compute idle threads and imbalance\n"
    "  -h, --help         show this help\n";

enum pps_exit pps_cube_remap_main(const struct pps_team *team, int argc, char **argv)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"spec", required_argument, NULL, 'r'},
                                            {"no-builtins", no_argument, NULL, 'n'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct pps_cube_remap_request request = {0};
    struct pps_error error = {0};

    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, ":o:r:nh", options, NULL)) != -1;) {
        if (option == 'o')
            request.output = optarg;
        else if (option == 'r')
            request.spec = optarg;
        else if (option == 'n')
            request.no_builtins = true;
        else if (option == 'h')
            return pps_subcommand_print(team, help);
        else
            return pps_console_bad_option(team, COMMAND, option, argv);
    }
    if (argc - optind != 1)
        return pps_console_usage(team, COMMAND, "name one report to remap");
    if (!request.output)
        return pps_console_usage(team, COMMAND, "name the report to write with -o");
    request.input = argv[optind];
    return pps_cube_remap(team, &request, &error) < 0 ? pps_console_fail(team, &error)
                                                      : PPS_EXIT_DONE;
}
