/* Taking lines, words and numbers off the front of a span. A `take` that fails may have taken
 * something. */
#ifndef PPS_READERS_COMB_TAKE_H
#define PPS_READERS_COMB_TAKE_H

#include "base/span.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PPS_NANOSECONDS 1000000000

static inline bool pps_is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static inline void pps_span_skip_blanks(struct pps_span *span)
{
    while (span->length > 0 && pps_is_blank(*span->text))
        pps_span_skip(span, 1);
}

/* The next line, without blanks at either end. */
static inline struct pps_span pps_span_take_line(struct pps_span *rest)
{
    const char *end = memchr(rest->text, '\n', rest->length);
    struct pps_span line = {rest->text, end ? (size_t)(end - rest->text) : rest->length};

    pps_span_skip(rest, line.length + (end != NULL));
    while (line.length > 0 && pps_is_blank(line.text[line.length - 1]))
        line.length--;
    pps_span_skip_blanks(&line);
    return line;
}

/* Takes blanks, then the text. */
static inline bool pps_span_take(struct pps_span *span, const char *text)
{
    pps_span_skip_blanks(span);
    if (!pps_span_starts(*span, text))
        return false;
    pps_span_skip(span, strlen(text));
    return true;
}

/* Takes up to `most` digits, at most 18, and returns how many. */
static inline size_t pps_span_take_digits(struct pps_span *span, size_t most, int64_t *value)
{
    size_t count = 0;
    int64_t sum = 0;

    if (most > span->length)
        most = span->length;
    for (; count < most && (unsigned)(span->text[count] - '0') <= 9; count++)
        sum = sum * 10 + (span->text[count] - '0');
    pps_span_skip(span, count);
    *value = sum;
    return count;
}

static inline bool pps_span_take_count(struct pps_span *span, int64_t *value)
{
    pps_span_skip_blanks(span);
    return pps_span_take_digits(span, 18, value) > 0;
}

/* Takes "1.5 s", with up to nine digits on either side of the point. */
static inline bool pps_span_take_time(struct pps_span *span, int64_t *nanoseconds)
{
    int64_t whole;
    int64_t fraction = 0;

    pps_span_skip_blanks(span);
    if (pps_span_take_digits(span, 9, &whole) == 0)
        return false;
    if (pps_span_starts(*span, ".")) {
        pps_span_skip(span, 1);
        for (size_t digits = pps_span_take_digits(span, 9, &fraction); digits < 9; digits++)
            fraction *= 10;
    }
    *nanoseconds = whole * PPS_NANOSECONDS + fraction;
    return pps_span_take(span, "s");
}

#endif
