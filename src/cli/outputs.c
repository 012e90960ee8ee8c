#include "cli/outputs.h"

#include "console/console.h"
#include "readers/reader.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int pps_outputs_add(struct pps_outputs *outputs, pps_format_at *formats, const char *path,
                    struct pps_error *error)
{
    struct pps_output output = {.path = path};

    if (pps_format_for_path(formats, path, &output.format, error) < 0)
        return -1;
    return PPS_PUSH(outputs->files, output) ? 0 : pps_error_memory(error);
}

static bool is_profile_name(const char *path)
{
    for (size_t i = 0; pps_readers[i]; i++) {
        struct pps_name_facts facts = {.label = {PPS_NONE, 0}};

        if (!pps_readers[i]->only_by_name && pps_readers[i]->claims(basename(path), &facts))
            return true;
    }
    return false;
}

static bool is_among(const char *path, const char *const *others, size_t count)
{
    struct stat file, other;

    if (stat(path, &file) != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (stat(others[i], &other) == 0 && other.st_dev == file.st_dev &&
            other.st_ino == file.st_ino)
            return true;
    }
    return false;
}

int pps_outputs_spare_inputs(const struct pps_outputs *outputs, const char *const *inputs,
                             size_t input_count, struct pps_error *error)
{
    for (size_t i = 0; i < outputs->files.count; i++) {
        const char *path = outputs->files.items[i].path;
        char target[PATH_MAX];

        if (is_among(path, inputs, input_count))
            return pps_error_set(error, "will not write %s: it is an input", path);
        if (is_profile_name(path) || (realpath(path, target) && is_profile_name(target)))
            return pps_error_set(error, "will not write %s: that is a profile's name", path);
    }
    return 0;
}

int pps_outputs_check(const struct pps_outputs *outputs, struct pps_error *error)
{
    for (size_t i = 0; i < outputs->files.count; i++) {
        if (pps_output_check(outputs->files.items[i].path, error) < 0)
            return -1;
    }
    return 0;
}

static int write_and_publish(struct pps_outputs *outputs, pps_result_write *write,
                             const void *result, struct pps_error *error)
{
    const struct pps_style for_files = {0};
    const struct pps_style for_terminal = pps_terminal_style(outputs->colour);

    for (size_t i = 0; i < outputs->files.count; i++) {
        struct pps_output *output = &outputs->files.items[i];

        if (pps_output_open(&output->file, output->path, error) < 0 ||
            write(result, output->format, &for_files, output->file.stream, error) < 0 ||
            pps_output_close(&output->file, error) < 0)
            return -1;
    }
    if (write(result, outputs->format, &for_terminal, stdout, error) < 0 ||
        pps_console_flush(error) < 0)
        return -1;
    for (size_t i = 0; i < outputs->files.count; i++) {
        if (pps_output_publish(&outputs->files.items[i].file, error) < 0)
            return -1;
    }
    return 0;
}

int pps_outputs_write(struct pps_outputs *outputs, pps_result_write *write, const void *result,
                      struct pps_error *error)
{
    int status = write_and_publish(outputs, write, result, error);

    for (size_t i = 0; i < outputs->files.count; i++)
        pps_output_discard(&outputs->files.items[i].file);
    return status;
}
