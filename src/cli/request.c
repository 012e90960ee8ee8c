#include "cli/request.h"

#include "api/settings.h"
#include "cli/commands.h"
#include "readers/reader.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Options without a letter. The library takes a SETTING by its name. */
enum { SETTING = UCHAR_MAX + 1, COLOR, PROGRESS, TIMING, MPI, VERSION };

static const struct flag {
    const char *name;
    int code;
    const char *value, *help;
} flags[] = {
    {"format", 'f', "F", "what standard output gets (default: text)"},
    {"output", 'o', "FILE", "also write FILE, in its extension's format; repeatable"},
    {"input-format", SETTING, "F", "read only this format (default: recognise it)"},
    {"metric", SETTING, "NAME", "keep only this metric or rate; repeatable"},
    {"region", SETTING, "GLOB", "keep regions whose path or name matches; repeatable"},
    {"top", SETTING, "N", "keep the N regions with most self time"},
    {"flat", SETTING, NULL, "merge call paths by their last name"},
    {"per-call", SETTING, NULL, "a sample is one call, not a rank's sum of calls"},
    {"merge", SETTING, NULL, "all files of a format are one run, wherever they are"},
    {"expect-ranks", SETTING, "N", "a missing rank of the N is a problem"},
    {"strict", SETTING, NULL, "any problem is a failure"},
    {"opens", SETTING, "N", "a rank opens at most N files at once (default: 32)"},
    {"quiet", 'q', NULL, "show no progress"},
    {"color", COLOR, "WHEN", "auto, always or never"},
    {"progress", PROGRESS, "WHEN", "auto, always or never"},
    {"timing", TIMING, NULL, "print the time of each phase to standard error"},
    {"mpi", MPI, NULL, "use MPI even if no launcher is recognised"},
    {"help", 'h', NULL, "print this help"},
    {"version", VERSION, NULL, "print the version"},
};

static int parse_when(const char *name, const char *value, enum pps_when *when,
                      struct pps_error *error)
{
    static const char *const words[] = {
        [PPS_AUTO] = "auto", [PPS_ALWAYS] = "always", [PPS_NEVER] = "never"};

    for (size_t i = 0; i < PPS_COUNT(words); i++) {
        if (strcmp(value, words[i]) == 0) {
            *when = (enum pps_when)i;
            return 0;
        }
    }
    return pps_error_set(error, "option '--%s' needs auto, always or never, not '%s'", name, value);
}

static int apply(struct pps_request *request, const struct flag *flag, const char *value,
                 struct pps_error *error)
{
    switch (flag->code) {
    case 'f':
        return pps_writer_named(value, &request->outputs.writer, error);
    case 'o':
        return pps_outputs_add(&request->outputs, value, error);
    case SETTING:
        return pps_settings_apply(&request->options, flag->name, flag->value ? value : NULL, error);
    case COLOR:
        return parse_when(flag->name, value, &request->outputs.colour, error);
    case PROGRESS:
        return parse_when(flag->name, value, &request->progress, error);
    case MPI:
        /* main has taken those that were spelled out, before MPI was started. */
        return pps_error_set(error, "option '--mpi' cannot be abbreviated");
    default:
        request->quiet |= flag->code == 'q';
        request->help |= flag->code == 'h';
        request->timing |= flag->code == TIMING;
        request->version |= flag->code == VERSION;
        return 0;
    }
}

/* Each flag has a result of its own, or getopt_long would accept an ambiguous abbreviation. */
static int getopt_result(size_t flag)
{
    return flags[flag].code <= UCHAR_MAX ? flags[flag].code : SETTING + (int)flag;
}

enum pps_exit pps_request_parse(struct pps_request *request, const struct pps_team *team, int argc,
                                char **argv)
{
    struct option options[PPS_COUNT(flags) + 1] = {0};
    struct pps_error error;

    *request = (struct pps_request){.outputs.writer = pps_writers[0]};
    for (size_t i = 0; i < PPS_COUNT(flags); i++)
        options[i] =
            (struct option){flags[i].name, flags[i].value ? required_argument : no_argument, NULL,
                            getopt_result(i)};
    opterr = 0;
    for (int result; (result = getopt_long(argc, argv, ":f:o:qh", options, NULL)) != -1;) {
        size_t flag = 0;

        while (flag < PPS_COUNT(flags) && getopt_result(flag) != result)
            flag++;
        if (flag == PPS_COUNT(flags))
            return pps_console_bad_option(team, NULL, result, argv);
        if (apply(request, &flags[flag], optarg, &error) < 0)
            return error.fatal ? pps_console_fail(team, &error)
                               : pps_console_usage(team, NULL, "%s", error.text);
    }
    request->paths = (const char *const *)argv + optind;
    request->path_count = (size_t)(argc - optind);
    if (request->path_count == 0 && !request->help && !request->version)
        return pps_console_usage(team, NULL, "name a directory or a file of profiles");
    return PPS_EXIT_DONE;
}

void pps_request_free(struct pps_request *request)
{
    pps_settings_free(&request->options);
    free(request->outputs.files.items);
}

static void print_flag(const struct flag *flag)
{
    char spelling[32];

    snprintf(spelling, sizeof spelling, "--%s %s", flag->name, flag->value ? flag->value : "");
    if (flag->code <= UCHAR_MAX)
        printf("  -%c, %-18s%s\n", flag->code, spelling, flag->help);
    else
        printf("      %-18s%s\n", spelling, flag->help);
}

void pps_request_print_help(void)
{
    puts("Usage: [mpirun -n N] parprofsum [COMMAND] [OPTION]... PATH...\n"
         "Summarise the per-rank files of a profiler. PATH is a file, or a directory that\n"
         "is searched recursively.\n\nOptions:");
    for (size_t i = 0; i < PPS_COUNT(flags); i++)
        print_flag(&flags[i]);
    puts("\nCommands (each has its own --help):");
    for (const struct pps_command *command = pps_commands; command->name; command++)
        printf("  %-22s%s\n", command->name, command->help);
    fputs("\nInput formats: ", stdout);
    for (size_t i = 0; pps_readers[i]; i++)
        printf("%s %s", i > 0 ? "," : "", pps_readers[i]->name);
    fputs("\nOutput formats:", stdout);
    for (size_t i = 0; pps_writers[i]; i++)
        printf("%s %s (%s)", i > 0 ? "," : "", pps_writers[i]->name, pps_writers[i]->extension);
    puts("\n\nExit status: 0 done; 1 failed, nothing written; 2 wrong usage; 3 written, but\n"
         "some input was left out.");
}
