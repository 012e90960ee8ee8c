/* One table, between its text and the sink. Rows come in any order, so all are held. */
#ifndef PPS_READERS_TABLE_TABLE_H
#define PPS_READERS_TABLE_TABLE_H

#include "input/file.h"
#include "model/hosts.h"
#include "model/sink.h"

#define PPS_TABLE_BLANKS " \t\r\n"
/* The metric that counts a region's calls. It has this unit, which no file can give. */
#define PPS_TABLE_CALLS "calls"
#define PPS_TABLE_CALLS_UNIT "\xff"

/* What a column's heading makes of it. */
enum pps_table_role {
    PPS_TABLE_RUN,
    PPS_TABLE_FORMAT,
    PPS_TABLE_RANK,
    PPS_TABLE_THREAD,
    PPS_TABLE_HOST,
    PPS_TABLE_REGION,
    PPS_TABLE_METRIC,
    PPS_TABLE_UNIT,
    PPS_TABLE_KIND,
    PPS_TABLE_VALUE,
    /* Any other: a metric of its own, unless there is a column `metric`. */
    PPS_TABLE_OTHER
};

/* One cell of a row. The strings are borrowed, and have no blanks at their ends. */
struct pps_table_field {
    enum pps_table_role role;
    const char *heading, *text;
    /* Defined where the file's syntax leaves no doubt about it. */
    struct pps_number number;
};

struct pps_table_value {
    uint64_t location;
    uint32_t region, metric;
    struct pps_number number;
};

/* A value such as 1,234, and what it is if the file's decimal mark is the comma. */
struct pps_table_doubt {
    size_t value;
    struct pps_number with_comma;
};

/* The first number of some kind, for messages. Its line is 0 if there is none. */
struct pps_table_witness {
    size_t line;
    char text[41];
};

/* What a metric's cells have held so far. A column of words alone is no metric. */
struct pps_table_content {
    bool numbers;
    struct pps_table_witness words;
};

/* Zeroed but for name_rank, it is empty. */
struct pps_table {
    /* The rank in the file's name, or PPS_NONE. */
    uint32_t name_rank;
    size_t line;
    /* The file comes from where 1.234 may be a thousand and more. */
    bool points_may_group;
    /* It is a summary that parprofsum wrote. */
    bool own_output;
    /* Its regions and metrics, the latter with the file's own units. */
    struct pps_profile names;
    struct pps_hosts hosts;
    PPS_ARRAY(struct pps_table_value) values;
    PPS_ARRAY(struct pps_table_doubt) doubts;
    /* By metric. */
    PPS_ARRAY(struct pps_table_content) contents;
    bool has_words;
    struct pps_table_witness point, comma, ambiguous;
    PPS_ARRAY(struct pps_table_field) fields;
    /* The first row's run and format. */
    char *identity[PPS_TABLE_FORMAT + 1];
    struct pps_buffer name, unit;
};

/* Cuts the blanks off both ends, in place. */
char *pps_table_trim(char *text);

enum pps_table_role pps_table_role(const char *heading);

/* How many of `unit` make a second, or 0 if it is no unit of time. */
double pps_table_per_second(const char *unit);

/* Finds or adds what a cell or heading names. `unit` and `kind` are empty where none is given. */
int pps_table_region(struct pps_table *table, const char *path, uint32_t *id,
                     struct pps_error *error);
int pps_table_metric(struct pps_table *table, const char *name, const char *unit, const char *kind,
                     uint32_t *id, struct pps_error *error);

int pps_table_host(struct pps_table *table, uint64_t location, const char *name,
                   struct pps_error *error);

/* Each adds the rows of a text. The cause of a failure is about table->line, unless that is 0. */
int pps_table_read_delimited(struct pps_table *table, const struct pps_input *input,
                             struct pps_error *error);
int pps_table_read_json_lines(struct pps_table *table, const struct pps_input *input,
                              struct pps_error *error);

/* Adds the values of the row in table->fields. */
int pps_table_add_row(struct pps_table *table, struct pps_error *error);

/* After the last row: decides on the decimal mark, or fails if the file does not tell. */
int pps_table_settle_numbers(struct pps_table *table, struct pps_error *error);

/* Sorts the values, and gives them to the sink. */
int pps_table_give(struct pps_table *table, struct pps_sink *sink, struct pps_error *error);

#endif
