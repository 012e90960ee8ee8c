/* The options of the subcommands that take values other than paths. Each line is an argument. */
#include "fuzz.h"

#include "cli/commands.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 64 };

/* With --version first, a command parses all its options, and then opens no file. */
static bool parse(enum pps_exit (*command)(const struct pps_team *, int, char **),
                  struct fuzz_bytes bytes)
{
    char *text = strndup(bytes.data, bytes.size), *rest = text;
    char *argv[MOST_ARGUMENTS + 1] = {(char[]){"parprofsum"}, (char[]){"--version"}};
    int argc = 2;

    fuzz_require(text, "memory");
    while (rest && argc < MOST_ARGUMENTS)
        argv[argc++] = strsep(&rest, "\n");
    optind = 0;

    enum pps_exit outcome = command(pps_team_alone(), argc, argv);

    free(text);
    if (outcome != PPS_EXIT_DONE && outcome != PPS_EXIT_USAGE)
        abort();
    return outcome == PPS_EXIT_DONE;
}

bool fuzz_options(struct fuzz_bytes bytes)
{
    static FILE *nowhere;
    FILE *out = stdout, *err = stderr;

    if (bytes.size == 0 || bytes.data[0] != '-')
        return false;
    if (!nowhere)
        nowhere = fopen("/dev/null", "w");
    fuzz_require(nowhere, "/dev/null");
    /* The descriptors stay as they are, for the sanitizers' reports. */
    stdout = stderr = nowhere;

    bool taken = parse(pps_summary_main, bytes);

    taken |= parse(pps_compare_main, bytes);
    taken |= parse(pps_scaling_main, bytes);
    stdout = out;
    stderr = err;
    return taken;
}
