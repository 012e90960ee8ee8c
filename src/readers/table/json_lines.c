/* JSON Lines: an object is a row, and its keys are the headings. */
#include "base/json_parse.h"
#include "readers/table/table.h"

#include <jansson.h>
#include <string.h>

static int add_field(struct pps_table *table, const char *key, const json_t *value,
                     struct pps_error *error)
{
    struct pps_table_field field = {
        pps_table_role(key), key, json_is_string(value) ? json_string_value(value) : "", {0}};
    bool numeric = field.role == PPS_TABLE_RANK || field.role == PPS_TABLE_THREAD ||
                   field.role >= PPS_TABLE_VALUE;

    if (json_is_number(value) && numeric)
        field.number = json_is_integer(value) ? pps_number_integer(json_integer_value(value))
                                              : pps_number_real(json_real_value(value));
    else if (!json_is_string(value) && !json_is_null(value) && field.role != PPS_TABLE_OTHER)
        return pps_error_set(error, "'%s' is not a %s", key, numeric ? "number" : "string");
    else if (!json_is_string(value) && !json_is_null(value))
        field.text = json_is_boolean(value) ? "true or false" : "a list or an object";
    return PPS_PUSH(table->fields, field) ? 0 : pps_error_memory(error);
}

static int add_object(struct pps_table *table, json_t *object, struct pps_error *error)
{
    if (!json_is_object(object))
        return pps_error_set(error, "not a JSON object");
    table->fields.count = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (add_field(table, json_object_iter_key(at), json_object_iter_value(at), error) < 0)
            return -1;
    return pps_table_add_row(table, error);
}

/* Steps over `size` bytes and the blanks after them. */
static const char *advance(struct pps_table *table, const char *cursor, size_t size)
{
    size += strspn(cursor + size, PPS_TABLE_BLANKS);
    for (size_t i = 0; i < size; i++)
        table->line += cursor[i] == '\n';
    return cursor + size;
}

int pps_table_read_json_lines(struct pps_table *table, const struct pps_input *input,
                              struct pps_error *error)
{
    const char *end = input->data + input->size;
    json_error_t fault;

    table->line = 1;
    for (const char *cursor = advance(table, input->data, 0); cursor < end;
         cursor = advance(table, cursor, (size_t)fault.position)) {
        /* Jansson counts its position in an int. */
        size_t size = end - cursor < INT32_MAX ? (size_t)(end - cursor) : INT32_MAX;
        json_t *object =
            pps_json_parse(cursor, size, JSON_REJECT_DUPLICATES | JSON_DISABLE_EOF_CHECK, &fault);

        if (!object)
            return fault.text[0] ? pps_error_set(error, "not JSON: %s", fault.text)
                                 : pps_error_memory(error);

        int status = add_object(table, object, error);

        json_decref(object);
        if (status < 0)
            return -1;
    }
    return 0;
}
