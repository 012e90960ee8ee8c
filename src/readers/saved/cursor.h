/* Walks the long lists of a JSON document, so that Jansson holds one item at a time: its tree of a
 * whole summary would be ten times the size of the file. */
#ifndef PPS_READERS_SAVED_CURSOR_H
#define PPS_READERS_SAVED_CURSOR_H

#include "readers/json_input.h"

struct pps_json_cursor {
    const struct pps_input *input;
    size_t at;
};

/* Reads an object into *members, which the caller releases even after a failure. The list under
 * `long_key` is only stepped over: it is null there, and *list is left at its start. Without such a
 * key, list->input is NULL. */
int pps_json_cursor_object(struct pps_json_cursor *cursor, const char *long_key, json_t **members,
                           struct pps_json_cursor *list, struct pps_error *error);

/* Reads the item at the cursor, and moves past it. */
typedef int pps_json_cursor_visit(void *context, struct pps_json_cursor *cursor,
                                  struct pps_error *error);
int pps_json_cursor_list(struct pps_json_cursor *cursor, pps_json_cursor_visit *visit,
                         void *context, struct pps_error *error);

/* Fails unless only blanks are left. */
int pps_json_cursor_end(struct pps_json_cursor *cursor, struct pps_error *error);

/* Puts the cursor's line before a cause that is not fatal. Returns -1. */
int pps_json_cursor_blame(const struct pps_json_cursor *cursor, struct pps_error *error);

#endif
