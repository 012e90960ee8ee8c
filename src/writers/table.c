#include "writers/writer.h"

#include <string.h>
#include <strings.h>

const struct pps_writer *const pps_writers[] = {
    &pps_text_writer,
    &pps_json_writer,
    &pps_csv_writer,
    NULL,
};

/* On failure, adds the choices to the cause that the error already holds. */
static int find(const char *key, bool by_extension, const struct pps_writer **writer,
                struct pps_error *error)
{
    for (size_t i = 0; pps_writers[i]; i++) {
        const char *choice = by_extension ? pps_writers[i]->extension : pps_writers[i]->name;

        if (strcasecmp(key, choice) == 0) {
            *writer = pps_writers[i];
            return 0;
        }
        pps_error_format(error, "%s%s%s", error->text, i == 0 ? "; choose from " : ", ", choice);
    }
    return -1;
}

int pps_writer_named(const char *name, const struct pps_writer **writer, struct pps_error *error)
{
    pps_error_format(error, "unknown format '%s'", name);
    return find(name, false, writer, error);
}

int pps_writer_for_path(const char *path, const struct pps_writer **writer, struct pps_error *error)
{
    const char *extension = strrchr(path, '.');

    pps_error_format(error, "the extension of '%s' names no format", path);
    return find(extension ? extension : "", true, writer, error);
}
