/* The members of a saved summary's objects. Each function fails, naming the key, if the member is
 * missing or of another type. What it gives is borrowed from the object. */
#ifndef PPS_READERS_SAVED_FIELDS_H
#define PPS_READERS_SAVED_FIELDS_H

#include "model/problem.h"
#include "model/value.h"

#include <jansson.h>

/* `type` is JSON_OBJECT, JSON_ARRAY or JSON_STRING. */
int pps_field(const json_t *object, const char *key, json_type type, json_t **value,
              struct pps_error *error);
int pps_field_text(const json_t *object, const char *key, const char **text,
                   struct pps_error *error);
int pps_field_flag(const json_t *object, const char *key, bool *flag, struct pps_error *error);
/* A whole number from 0 to `most`. */
int pps_field_count(const json_t *object, const char *key, int64_t most, uint64_t *count,
                    struct pps_error *error);
/* Null is undefined. */
int pps_field_number(const json_t *object, const char *key, struct pps_number *number,
                     struct pps_error *error);
/* Null is NaN. */
int pps_field_real(const json_t *object, const char *key, double *real, struct pps_error *error);

/* Replaces the buffer's content with a name's own bytes: those of `hex`, unless that is NULL. */
int pps_field_name(const json_t *text, const json_t *hex, const char *key, struct pps_buffer *name,
                   struct pps_error *error);

/* Adds the object's "problems". */
int pps_field_problems(const json_t *object, pps_problems *problems, struct pps_error *error);

#endif
