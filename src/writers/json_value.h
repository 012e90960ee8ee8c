/* The model's values as Jansson's. Each is NULL when out of memory, which json_pack passes on. */
#ifndef PPS_WRITERS_JSON_VALUE_H
#define PPS_WRITERS_JSON_VALUE_H

#include "model/profile.h"

#include <jansson.h>

/* Takes any bytes. */
json_t *pps_json_text(const char *text);
json_t *pps_json_number(struct pps_number number);
/* null unless it is finite. */
json_t *pps_json_real(double value);
json_t *pps_json_path(const struct pps_profile *profile, uint32_t region);

/* Takes over both. */
json_t *pps_json_append(json_t *array, json_t *item);

#endif
