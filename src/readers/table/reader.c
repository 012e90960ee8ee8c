#include "readers/table/reader.h"

#include "base/limits.h"
#include "readers/table/table.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char digits[] = "0123456789";

/* The number after "rank", or else the name's only number; or PPS_NONE. */
static uint32_t rank_in_name(const char *name)
{
    const char *word = strcasestr(name, "rank");
    const char *number = word ? word + strlen("rank") : name;
    uint64_t rank;

    number += strspn(number, "_-.= ");

    bool marked = word && strspn(number, digits) > 0;

    if (!marked)
        number = name + strcspn(name, digits);

    size_t length = strspn(number, digits);

    if ((!marked && strpbrk(number + length, digits)) ||
        !pps_decimal_parse(number, length, PPS_MAX_LABEL, &rank))
        return PPS_NONE;
    return (uint32_t)rank;
}

static bool claims(const char *name, struct pps_name_facts *facts)
{
    static const char *const extensions[] = {".csv", ".tsv", ".jsonl", ".ndjson"};
    const char *extension = strrchr(name, '.');

    for (size_t i = 0; extension && name[0] != '.' && i < PPS_COUNT(extensions); i++) {
        if (strcasecmp(extension, extensions[i]) == 0) {
            facts->label.rank = rank_in_name(name);
            return true;
        }
    }
    return false;
}

static bool recognises(const struct pps_input *input)
{
    (void)input;
    return false;
}

static int parse(struct pps_table *table, struct pps_input *input, struct pps_error *error)
{
    if (pps_input_as_text(input, error) < 0)
        return -1;
    if (memchr(input->data, '\0', input->size))
        return pps_error_set(error,
                             "not text: it holds a NUL byte. Save a workbook as CSV, in UTF-8");

    bool json = input->data[strspn(input->data, PPS_TABLE_BLANKS)] == '{';

    if ((json ? pps_table_read_json_lines : pps_table_read_delimited)(table, input, error) < 0 ||
        pps_table_settle_numbers(table, error) < 0)
        return error->fatal || table->line == 0
                   ? -1
                   : pps_error_set(error, "line %zu: %s", table->line, error->text);
    return table->values.count > 0 || table->own_output
               ? 0
               : pps_error_set(error, "the table has no values");
}

static int read_table(void *state, struct pps_input *input, struct pps_sink *sink,
                      struct pps_error *error)
{
    struct pps_table table = {.name_rank = rank_in_name(basename(input->path))};
    int status = parse(&table, input, error);

    (void)state;
    if (status == 0 && table.has_words)
        pps_sink_note(sink, "Columns that hold only words are left out.");
    if (status == 0)
        status = pps_table_give(&table, sink, error);
    pps_profile_free(&table.names);
    pps_hosts_free(&table.hosts);
    free(table.values.items);
    free(table.doubts.items);
    free(table.contents.items);
    free(table.fields.items);
    for (size_t i = 0; i < PPS_COUNT(table.identity); i++)
        free(table.identity[i]);
    pps_buffer_free(&table.name);
    pps_buffer_free(&table.unit);
    return status;
}

const struct pps_reader pps_table_reader = {
    .name = "table",
    .looks_for = "*.csv, *.tsv, *.jsonl or *.ndjson, only with --input-format table",
    .only_by_name = true,
    .claims = claims,
    .recognises = recognises,
    .read = read_table,
};
