/* From a row's cells to values. */
#include "base/limits.h"
#include "readers/table/number.h"
#include "readers/table/table.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NO_NUMBER "'%.40s' under '%.40s' is not a finite number"

/* A row's cells by role, NULL where there is no such column. */
typedef const struct pps_table_field *roles[PPS_TABLE_OTHER];

static const char *text_of(const struct pps_table_field *field)
{
    return field ? field->text : "";
}

static bool is_absent(const struct pps_table_field *field)
{
    static const char *const words[] = {"", "NA", "N/A", "#N/A", "null"};

    for (size_t i = 0; field->number.type == PPS_UNDEFINED && i < PPS_COUNT(words); i++)
        if (strcasecmp(field->text, words[i]) == 0)
            return true;
    return false;
}

static void witness(struct pps_table_witness *first, size_t line, const char *text)
{
    if (first->line == 0) {
        first->line = line;
        snprintf(first->text, sizeof first->text, "%.40s", text);
    }
}

/* Reads the number of the value that is added next, and notes what it tells of the decimal mark. */
static int read_number(struct pps_table *table, const struct pps_table_field *field,
                       struct pps_number *number, struct pps_error *error)
{
    const char *text = field->text;

    *number = field->number;
    if (number->type != PPS_UNDEFINED)
        return 0;

    struct pps_number point = pps_table_number(text, '.');
    struct pps_number comma = pps_table_number(text, ',');

    *number = point.type != PPS_UNDEFINED ? point : comma;
    if (number->type == PPS_UNDEFINED)
        return pps_error_set(error, NO_NUMBER, text, field->heading);
    if (point.type == PPS_UNDEFINED || comma.type == PPS_UNDEFINED) {
        witness(point.type != PPS_UNDEFINED ? &table->point : &table->comma, table->line, text);
    } else if (strpbrk(text, ".,")) {
        if (table->points_may_group || strchr(text, ','))
            witness(&table->ambiguous, table->line, text);
        if (!PPS_PUSH(table->doubts, (struct pps_table_doubt){table->values.count, comma}))
            return pps_error_memory(error);
    }
    return 0;
}

int pps_table_settle_numbers(struct pps_table *table, struct pps_error *error)
{
    if (table->point.line > 0 && table->comma.line > 0) {
        table->line = table->comma.line;
        return pps_error_set(error,
                             "'%s' needs a decimal comma, but '%s' on line %zu a decimal point",
                             table->comma.text, table->point.text, table->point.line);
    }
    if (table->point.line == 0 && table->comma.line == 0 && table->ambiguous.line > 0) {
        table->line = table->ambiguous.line;
        return pps_error_set(
            error,
            "'%s' is ambiguous: no other number tells whether its mark is decimal or "
            "groups thousands. Write it without grouping, or with a fourth decimal",
            table->ambiguous.text);
    }
    for (size_t i = 0; table->comma.line > 0 && i < table->doubts.count; i++)
        table->values.items[table->doubts.items[i].value].number =
            table->doubts.items[i].with_comma;
    return 0;
}

/* Accepts 3.0, as a data frame writes it, but not 3.000, which may be three thousand. */
static int read_label(const struct pps_table_field *field, uint32_t *label, struct pps_error *error)
{
    double point = pps_number_value(pps_table_number(field->text, '.'));
    double comma = pps_number_value(pps_table_number(field->text, ','));
    double value =
        field->number.type != PPS_UNDEFINED ? pps_number_value(field->number) : fmax(point, comma);

    if (point < comma || comma < point || !(value >= 0 && value <= PPS_MAX_LABEL) ||
        value != trunc(value))
        return pps_error_set(error, "the %s must be a plain whole number from 0 to %d%s%.40s%s",
                             field->role == PPS_TABLE_RANK ? "rank" : "thread", PPS_MAX_LABEL,
                             *field->text ? ", not '" : "", field->text, *field->text ? "'" : "");
    *label = (uint32_t)value;
    return 0;
}

static int read_location(const struct pps_table *table, roles row, uint64_t *key,
                         struct pps_error *error)
{
    struct pps_location location = {table->name_rank, 0};

    if (!row[PPS_TABLE_RANK] && location.rank == PPS_NONE)
        return pps_error_set(
            error, "there is no column 'rank', and the file's name gives none, as rank7.csv would");
    if ((row[PPS_TABLE_RANK] && read_label(row[PPS_TABLE_RANK], &location.rank, error) < 0) ||
        (row[PPS_TABLE_THREAD] && !is_absent(row[PPS_TABLE_THREAD]) &&
         read_label(row[PPS_TABLE_THREAD], &location.thread, error) < 0))
        return -1;
    *key = pps_location_key(location);
    return 0;
}

static int check_one_run(struct pps_table *table, roles row, struct pps_error *error)
{
    for (size_t i = 0; i < PPS_COUNT(table->identity); i++) {
        if (!table->identity[i] && !(table->identity[i] = strdup(text_of(row[i]))))
            return pps_error_memory(error);
        if (strcmp(table->identity[i], text_of(row[i])) != 0)
            return pps_error_set(
                error,
                "a second run starts, '%.200s' after '%.200s': give each run a table of its own",
                text_of(row[i]), table->identity[i]);
    }
    return 0;
}

static int find_roles(const struct pps_table *table, roles row, struct pps_error *error)
{
    for (size_t i = 0; i < table->fields.count; i++) {
        const struct pps_table_field *field = &table->fields.items[i];

        if (field->role != PPS_TABLE_OTHER && row[field->role])
            return pps_error_set(error, "two columns are named '%s'", field->heading);
        if (field->role != PPS_TABLE_OTHER)
            row[field->role] = field;
    }
    if (!row[PPS_TABLE_REGION])
        return pps_error_set(error, "there is no column 'region'");
    if (!row[PPS_TABLE_METRIC] != !row[PPS_TABLE_VALUE])
        return pps_error_set(error, "of the columns 'metric' and 'value', one is missing");
    return 0;
}

static bool is_word(const struct pps_table_field *field)
{
    unsigned char first = (unsigned char)*field->text;
    char *end;

    /* nan and inf are numbers gone wrong. */
    (void)strtod(field->text, &end);
    return field->role == PPS_TABLE_OTHER && *end && (isalpha(first) || first >= 0x80) &&
           pps_table_number(field->text, '.').type == PPS_UNDEFINED &&
           pps_table_number(field->text, ',').type == PPS_UNDEFINED;
}

static int add_value(struct pps_table *table, const struct pps_table_field *field,
                     struct pps_table_value value, struct pps_error *error)
{
    if (value.metric == table->contents.count &&
        !PPS_PUSH(table->contents, (struct pps_table_content){0}))
        return pps_error_memory(error);

    struct pps_table_content *content = &table->contents.items[value.metric];

    if (!content->numbers && is_word(field)) {
        witness(&content->words, table->line, field->text);
        table->has_words = true;
        return 0;
    }
    if (content->words.line > 0) {
        table->line = content->words.line;
        return pps_error_set(error, NO_NUMBER, content->words.text, field->heading);
    }
    content->numbers = true;
    if (read_number(table, field, &value.number, error) < 0)
        return -1;
    return PPS_PUSH(table->values, value) ? 0 : pps_error_memory(error);
}

int pps_table_add_row(struct pps_table *table, struct pps_error *error)
{
    struct pps_table_value value = {0};
    roles row = {0};

    if (find_roles(table, row, error) < 0 ||
        read_location(table, row, &value.location, error) < 0 ||
        check_one_run(table, row, error) < 0 ||
        (row[PPS_TABLE_HOST] &&
         pps_table_host(table, value.location, row[PPS_TABLE_HOST]->text, error) < 0) ||
        pps_table_region(table, row[PPS_TABLE_REGION]->text, &value.region, error) < 0)
        return -1;

    const struct pps_table_field *metric = row[PPS_TABLE_METRIC];

    for (size_t i = 0; i < table->fields.count; i++) {
        const struct pps_table_field *field = &table->fields.items[i];

        if (field->role != (metric ? PPS_TABLE_VALUE : PPS_TABLE_OTHER) || is_absent(field))
            continue;
        if (pps_table_metric(table, metric ? metric->text : field->heading,
                             text_of(row[PPS_TABLE_UNIT]), text_of(row[PPS_TABLE_KIND]),
                             &value.metric, error) < 0 ||
            add_value(table, field, value, error) < 0)
            return -1;
    }
    return 0;
}
