#include "writers/format.h"

#include <string.h>
#include <strings.h>

int pps_format_named(pps_format_at *formats, const char *name, size_t *position,
                     struct pps_error *error)
{
    pps_error_format(error, "unknown format '%s'", name);
    for (size_t i = 0; formats(i).name; i++) {
        if (strcasecmp(name, formats(i).name) == 0) {
            *position = i;
            return 0;
        }
        pps_error_format(error, "%s%s%s", error->text, i == 0 ? "; choose from " : ", ",
                         formats(i).name);
    }
    return -1;
}

int pps_format_for_path(pps_format_at *formats, const char *path, size_t *position,
                        struct pps_error *error)
{
    size_t path_length = strlen(path);
    size_t longest = 0;

    pps_error_format(error, "the extension of '%s' names no format", path);
    for (size_t i = 0; formats(i).name; i++) {
        const char *extension = formats(i).extension;

        if (!extension)
            continue;

        size_t length = strlen(extension);

        if (length > longest && length <= path_length &&
            strcasecmp(path + path_length - length, extension) == 0) {
            *position = i;
            longest = length;
        }
        pps_error_format(error, "%s%s%s", error->text, i == 0 ? "; choose from " : ", ", extension);
    }
    return longest > 0 ? 0 : -1;
}
