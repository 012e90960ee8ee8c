/* Where a summary goes: standard output, and the files of --output. All this is for rank 0. */
#ifndef PPS_CLI_OUTPUTS_H
#define PPS_CLI_OUTPUTS_H

#include "console/terminal.h"
#include "writers/output_file.h"
#include "writers/writer.h"

struct pps_output {
    const char *path;
    const struct pps_writer *writer;
    struct pps_output_file file;
};

/* The owner frees files.items. */
struct pps_outputs {
    /* For standard output. */
    const struct pps_writer *writer;
    enum pps_when colour;
    PPS_ARRAY(struct pps_output) files;
};

/* Borrows the path. Fails if its extension names no format. */
int pps_outputs_add(struct pps_outputs *outputs, const char *path, struct pps_error *error);

/* Fails if a file is one of the inputs, or would be read as a profile. */
int pps_outputs_spare_inputs(const struct pps_outputs *outputs, const char *const *inputs,
                             size_t input_count, struct pps_error *error);

/* Fails if a file cannot be written. */
int pps_outputs_check(const struct pps_outputs *outputs, struct pps_error *error);

/* No file appears unless all of them, and standard output, were written. */
int pps_outputs_write(struct pps_outputs *outputs, const struct pps_summary *summary,
                      struct pps_error *error);

#endif
