#include "compat/papi_json.h"

#include "base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INDENT = 4 };

static void start_line(struct pps_papi_json *json)
{
    pps_buffer_text(json->out, "\n");
    pps_buffer_repeat(json->out, ' ', INDENT * json->depth);
}

static void start_member(struct pps_papi_json *json)
{
    if (json->has_member)
        pps_buffer_text(json->out, ",");
    json->has_member = true;
    start_line(json);
}

void pps_papi_json_open(struct pps_papi_json *json)
{
    pps_buffer_text(json->out, "{");
    json->depth++;
    json->has_member = false;
}

void pps_papi_json_close(struct pps_papi_json *json)
{
    json->depth--;
    if (json->has_member)
        start_line(json);
    pps_buffer_text(json->out, "}");
    json->has_member = true;
}

void pps_papi_json_key(struct pps_papi_json *json, const char *key)
{
    pps_papi_json_sized_key(json, key, strlen(key));
}

void pps_papi_json_sized_key(struct pps_papi_json *json, const char *key, size_t length)
{
    start_member(json);
    pps_papi_json_string(json, key, length);
    pps_buffer_text(json->out, ": ");
}

void pps_papi_json_numbered_key(struct pps_papi_json *json, const char *prefix, int64_t number)
{
    start_member(json);
    pps_buffer_text(json->out, "\"");
    pps_buffer_text(json->out, prefix);
    pps_decimal_integer(json->out, number);
    pps_buffer_text(json->out, "\": ");
}

static void escape(struct pps_buffer *out, unsigned char byte)
{
    static const char bytes[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    const char *found = byte ? strchr(bytes, byte) : NULL;

    if (found)
        pps_buffer_format(out, "\\%c", letters[found - bytes]);
    else
        pps_buffer_format(out, "\\u%04x", byte);
}

void pps_papi_json_string(struct pps_papi_json *json, const char *text, size_t length)
{
    size_t copied = 0;

    pps_buffer_text(json->out, "\"");
    for (size_t at = 0; at < length; at++) {
        unsigned char byte = (unsigned char)text[at];

        if (byte < ' ' || byte == '"' || byte == '\\') {
            pps_text_utf8(json->out, text + copied, at - copied);
            escape(json->out, byte);
            copied = at + 1;
        }
    }
    pps_text_utf8(json->out, text + copied, length - copied);
    pps_buffer_text(json->out, "\"");
}

void pps_papi_json_quoted_integer(struct pps_papi_json *json, int64_t value)
{
    pps_buffer_text(json->out, "\"");
    pps_decimal_integer(json->out, value);
    pps_buffer_text(json->out, "\"");
}

void pps_papi_json_whole_real(struct pps_papi_json *json, int64_t value)
{
    double real = (double)value;

    if (fabs(real) < 0x1p53) {
        pps_decimal_integer(json->out, value);
        pps_buffer_text(json->out, ".0");
    } else if ((pps_int128)real == value) {
        pps_decimal_real(json->out, real);
    } else {
        pps_decimal_integer(json->out, value);
    }
}

void pps_papi_json_rounded(struct pps_papi_json *json, double value)
{
    char text[DBL_MAX_10_EXP + sizeof "-1.00"];

    if (!isfinite(value)) {
        pps_buffer_text(json->out, "\"n/a\"");
        return;
    }

    size_t length = (size_t)snprintf(text, sizeof text, "%.2f", value);

    /* A short decimal survives a double, so it is its own shortest spelling. */
    if (length <= DBL_DIG)
        pps_buffer_add(json->out, text, length - (text[length - 1] == '0'));
    else
        pps_decimal_real(json->out, strtod(text, NULL));
}
