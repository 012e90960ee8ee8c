/* CSV, with any of the usual separators, through libcsv. */
#include "base/limits.h"
#include "base/span.h"
#include "readers/table/table.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char summary_header[] = "run,region,metric,unit,count,sum,mean,";

struct scan {
    struct csv_parser parser;
    /* The cells of the row so far, each followed by a NUL. */
    struct pps_buffer cells, headings;
    size_t count;
    bool row_ended;
};

static void on_cell(void *text, size_t size, void *context)
{
    struct scan *scan = context;

    pps_buffer_add(&scan->cells, text, size);
    pps_buffer_add(&scan->cells, "", 1);
    scan->count++;
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    ((struct scan *)context)->row_ended = true;
}

/* libcsv would take a tab for padding even where it is the separator. */
static int is_space(unsigned char byte)
{
    return byte == ' ';
}

static void start_row(struct scan *scan)
{
    scan->cells.size = scan->count = 0;
    scan->row_ended = false;
}

static void restart(struct scan *scan, char separator)
{
    csv_free(&scan->parser);
    csv_init(&scan->parser, 0);
    csv_set_delim(&scan->parser, (unsigned char)separator);
    csv_set_space_func(&scan->parser, separator == '\t' ? is_space : NULL);
    /* Its buffer grows by this much at a time. */
    csv_set_blk_size(&scan->parser, PPS_MAX_NAME);
    start_row(scan);
}

/* Parses the line at *cursor, and steps over its end, whether that is LF, CRLF or CR. */
static int feed_line(struct scan *scan, const char **cursor, struct pps_error *error)
{
    const char *line = *cursor;
    size_t size = strcspn(line, "\r\n");

    size += (size_t)(line[size] != '\0') + (line[size] == '\r' && line[size + 1] == '\n');
    *cursor += size;
    if (csv_parse(&scan->parser, line, size, on_cell, on_row, scan) != size)
        return pps_error_memory(error);
    if (!**cursor) {
        /* A stray quote within a name is text, but one that is open at the end ends no row. */
        csv_set_opts(&scan->parser, CSV_STRICT | CSV_STRICT_FINI);
        csv_fini(&scan->parser, on_cell, on_row, scan);
    }
    return pps_buffer_check(&scan->cells, error);
}

static const char *next_cell(char **cursor)
{
    char *cell = *cursor;

    *cursor += strlen(cell) + 1;
    return pps_table_trim(cell);
}

/* Makes the row the table's columns. Returns 1 if it is the header. */
static int try_header(struct pps_table *table, struct scan *scan, struct pps_error *error)
{
    bool has_region = false;

    table->fields.count = scan->headings.size = 0;
    pps_buffer_add(&scan->headings, scan->cells.data, scan->cells.size);

    char *cursor = scan->headings.data;

    for (size_t i = 0; !scan->headings.failed && i < scan->count; i++) {
        const char *heading = next_cell(&cursor);

        if (i == 0 && *heading == '#')
            heading += strspn(heading, "# ");

        struct pps_table_field field = {.role = pps_table_role(heading), .heading = heading};

        if (!PPS_PUSH(table->fields, field))
            return pps_error_memory(error);
        has_region |= field.role == PPS_TABLE_REGION;
    }
    return scan->headings.failed ? pps_error_memory(error) : has_region && scan->count > 1;
}

/* The header is the first line in which some separator sets `region` apart. */
static int find_header(struct pps_table *table, struct scan *scan, const char **cursor,
                       struct pps_error *error)
{
    char separators[] = ",;\t|";
    const char *next = *cursor;

    if (strncasecmp(next, "sep=", 4) == 0 && next[4] != '\0') {
        separators[0] = next[4];
        separators[1] = '\0';
    }
    for (table->line = 1; **cursor && table->line <= PPS_MAX_TABLE_TITLE + 1;
         table->line++, *cursor = next) {
        for (const char *separator = separators; *separator; separator++) {
            next = *cursor;
            restart(scan, *separator);

            int found = feed_line(scan, &next, error) < 0 ? -1 : try_header(table, scan, error);

            if (found != 0) {
                table->points_may_group = *separator == ';';
                *cursor = next;
                return found < 0 ? -1 : 0;
            }
        }
    }
    table->line = 0;
    return pps_error_set(error,
                         "no header with a column 'region' and another, at most %d lines down",
                         PPS_MAX_TABLE_TITLE);
}

static int check_headings(const struct pps_table *table, struct pps_error *error)
{
    const struct pps_table_field *fields = table->fields.items;

    if (table->fields.count > PPS_MAX_METRICS)
        return pps_error_set(error, "there are more than %d columns", PPS_MAX_METRICS);
    for (size_t i = 0; i < table->fields.count; i++)
        for (size_t j = 0; *fields[i].heading && j < i; j++)
            if (strcasecmp(fields[i].heading, fields[j].heading) == 0)
                return pps_error_set(error, "two columns are named '%.40s'", fields[i].heading);
    return 0;
}

static int take_row(struct pps_table *table, struct scan *scan, struct pps_error *error)
{
    char *cursor = scan->cells.data;
    size_t filled = 0;
    size_t headings = 0;
    bool fits = true;
    bool comment = *cursor == '#' && table->fields.items[0].role != PPS_TABLE_REGION;

    for (size_t i = 0; i < scan->count || i < table->fields.count; i++) {
        const char *text = i < scan->count ? next_cell(&cursor) : "";
        struct pps_table_field *field = i < table->fields.count ? &table->fields.items[i] : NULL;
        bool named = field && *field->heading;

        if (field)
            field->text = named ? text : "";
        /* A first column with no heading is a data frame's index. */
        fits &= named ? i < scan->count : !*text || i == 0;
        filled += named && *text;
        headings += named && strcasecmp(text, field->heading) == 0;
    }
    /* Files that were joined with cat repeat their header. */
    if ((comment && !fits) || filled == headings)
        return 0;
    if (!fits)
        return pps_error_set(error, "the row's %zu cells do not match the header's %zu: %s",
                             scan->count, table->fields.count,
                             scan->count < table->fields.count
                                 ? "is it cut short?"
                                 : "does a name or a number hold the separator, unquoted?");
    return pps_table_add_row(table, error);
}

static int read_rows(struct pps_table *table, struct scan *scan, const char *cursor,
                     struct pps_error *error)
{
    size_t line = table->line;

    start_row(scan);
    for (table->line++; *cursor;) {
        bool comment = *cursor == '#' && table->line == line + 1 &&
                       table->fields.items[0].role == PPS_TABLE_RANK;
        bool blank = table->line == line + 1 && strchr("\r\n", cursor[strspn(cursor, " \t")]);

        line++;
        if (feed_line(scan, &cursor, error) < 0)
            return -1;
        if (!scan->row_ended && !blank)
            continue;
        if (!blank && !comment && take_row(table, scan, error) < 0)
            return -1;
        start_row(scan);
        table->line = line + 1;
    }
    return table->line > line ? 0 : pps_error_set(error, "a quote is never closed");
}

int pps_table_read_delimited(struct pps_table *table, const struct pps_input *input,
                             struct pps_error *error)
{
    struct scan scan = {0};
    const char *cursor = input->data;

    table->own_output = pps_starts_with(cursor, summary_header);
    if (table->own_output)
        return 0;

    int status = find_header(table, &scan, &cursor, error);

    if (status == 0)
        status = check_headings(table, error);
    if (status == 0)
        status = read_rows(table, &scan, cursor, error);
    csv_free(&scan.parser);
    pps_buffer_free(&scan.cells);
    pps_buffer_free(&scan.headings);
    return status;
}
