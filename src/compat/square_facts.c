#include "compat/square_facts.h"

#include "cube/report.h"
#include "input/text_file.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool pps_square_is_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool pps_square_is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool pps_square_is_stale(const char *product, const char *source)
{
    struct stat made, from;

    if (stat(product, &made) < 0 || stat(source, &from) < 0 || !S_ISREG(made.st_mode))
        return true;
    if (from.st_mtim.tv_sec != made.st_mtim.tv_sec)
        return from.st_mtim.tv_sec > made.st_mtim.tv_sec;
    return from.st_mtim.tv_nsec > made.st_mtim.tv_nsec;
}

int pps_square_holds_reports(const char *folder, bool *holds, struct pps_error *error)
{
    DIR *listing = opendir(folder);

    *holds = false;
    if (!listing)
        return pps_error_set(error, "%s: cannot list: %s", folder, strerror(errno));
    for (const struct dirent *entry; !*holds && (entry = readdir(listing));)
        *holds = fnmatch("*.cubex", entry->d_name, FNM_PERIOD) == 0;
    closedir(listing);
    return 0;
}

/* As in SCOREP_METRIC_PAPI='A,B'. An unset one is '', and a separator is always set. */
static bool names_counters(char *line)
{
    char *value = strchr(line, '=');

    if (!value)
        return false;
    *value++ = '\0';
    line += strspn(line, " \t");
    line[strcspn(line, " \t")] = '\0';
    return fnmatch("SCOREP_METRIC_*", line, 0) == 0 && fnmatch("*_SEP", line, 0) != 0 &&
           value[strspn(value, " \t'\"")] != '\0';
}

int pps_square_has_counters(const char *config, bool *has, struct pps_error *error)
{
    struct pps_buffer content = {0};
    int status = pps_text_file_read(config, &content, error);

    pps_buffer_string(&content);
    *has = false;
    for (char *rest = content.data; status == 0 && rest && !*has;)
        *has = names_counters(strsep(&rest, "\r\n"));
    pps_buffer_free(&content);
    return status < 0 ? pps_error_set(error, "%s: %s", config, error->text) : 0;
}

static int find_pthread_visit(struct pps_cube_report *report, bool *found, struct pps_error *error)
{
    const struct pps_cube_anchor *anchor = &report->anchor;
    uint32_t visits = pps_cube_metric_named(anchor, "visits");
    size_t count = anchor->locations.count;

    if (visits == PPS_NONE)
        return 0;

    union pps_sample *row = pps_array_zeroed(count, sizeof *row);
    int status = row ? 0 : pps_error_memory(error);

    for (uint32_t i = 0; status == 0 && !*found && i < anchor->cnodes.count; i++) {
        if (!strstr(anchor->regions.items[anchor->cnodes.items[i].region].name, "pthread"))
            continue;
        status = pps_cube_read_reals(report, visits, i, 0, count, row, error);
        for (size_t location = 0; status == 0 && location < count; location++)
            *found |= row[location].real > 0;
    }
    free(row);
    return status;
}

int pps_square_traits_of(const char *report, struct pps_square_traits *traits,
                         struct pps_error *error)
{
    struct pps_cube_report opened;
    int status = pps_cube_report_open(&opened, report, error);

    *traits = (struct pps_square_traits){0};
    if (status == 0) {
        traits->embeds_spec = pps_cube_member(&opened.container, "remapping.spec") != NULL;
        status = find_pthread_visit(&opened, &traits->visits_pthreads, error);
    }
    pps_cube_report_close(&opened);
    return status < 0 ? pps_error_set(error, "%s: %s", report, error->text) : 0;
}
