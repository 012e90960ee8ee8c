#include "writers/html/analyses.h"

#include "base/json_parse.h"
#include "writers/html/page.h"

#include <stdlib.h>

typedef int json_writer(const void *result, FILE *stream, struct pps_error *error);

static int write_page(const char *kind, json_writer *write_json, const void *result, FILE *stream,
                      struct pps_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);

    if (!memory)
        return pps_error_memory(error);

    int status = write_json(result, memory, error);
    bool cut_short = ferror(memory);

    if (fclose(memory) != 0 || cut_short)
        status = pps_error_memory(error);

    json_error_t fault;
    json_t *data = status == 0 ? pps_json_parse(text, size, JSON_ALLOW_NUL, &fault) : NULL;

    free(text);
    return status == 0 ? pps_html_write_page(kind, data, stream, error) : -1;
}

static int write_comparison(const void *comparison, FILE *stream, struct pps_error *error)
{
    return pps_compare_write_json(comparison, stream, error);
}

static int write_scaling(const void *scaling, FILE *stream, struct pps_error *error)
{
    return pps_scaling_write_json(scaling, stream, error);
}

int pps_compare_write_html(const struct pps_comparison *comparison, FILE *stream,
                           struct pps_error *error)
{
    return write_page("compare", write_comparison, comparison, stream, error);
}

int pps_scaling_write_html(const struct pps_scaling *scaling, FILE *stream, struct pps_error *error)
{
    return write_page("scaling", write_scaling, scaling, stream, error);
}
