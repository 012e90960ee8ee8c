/* JSON spelled as PAPI's script spells it, which is Python's way with an indent of 4. Jansson
 * cannot: it has no integers beyond 64 bits, spells reals otherwise, and does not stream. */
#ifndef PPS_COMPAT_PAPI_JSON_H
#define PPS_COMPAT_PAPI_JSON_H

#include "base/buffer.h"
#include "base/decimal.h"

struct pps_papi_json {
    struct pps_buffer *out;
    /* The objects that are open, and whether the innermost has a member yet. */
    size_t depth;
    bool has_member;
};

void pps_papi_json_open(struct pps_papi_json *json);
void pps_papi_json_close(struct pps_papi_json *json);

/* Each starts a member, whose value comes next. */
void pps_papi_json_key(struct pps_papi_json *json, const char *key);
void pps_papi_json_sized_key(struct pps_papi_json *json, const char *key, size_t length);
void pps_papi_json_numbered_key(struct pps_papi_json *json, const char *prefix, int64_t number);

/* Bytes that are not UTF-8 are replaced. */
void pps_papi_json_string(struct pps_papi_json *json, const char *text, size_t length);
void pps_papi_json_quoted_integer(struct pps_papi_json *json, int64_t value);

/* 3.0, but the integer itself where a double cannot hold it. */
void pps_papi_json_whole_real(struct pps_papi_json *json, int64_t value);

/* Rounded to two decimals, or "n/a" unless it is finite. */
void pps_papi_json_rounded(struct pps_papi_json *json, double value);

#endif
