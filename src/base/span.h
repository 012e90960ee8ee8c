/* Pieces of a text that no NUL ends, and small questions about text. */
#ifndef PPS_BASE_SPAN_H
#define PPS_BASE_SPAN_H

#include <stdbool.h>
#include <string.h>

struct pps_span {
    const char *text;
    size_t length;
};

/* The arguments of "%.*s", for a message. */
#define PPS_SPAN_SHOWN(span) (int)((span).length < 200 ? (span).length : 200), (span).text

static inline bool pps_span_equal(struct pps_span a, struct pps_span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.text, b.text, a.length) == 0);
}

static inline bool pps_span_is(struct pps_span span, const char *text)
{
    return span.length == strlen(text) && memcmp(span.text, text, strlen(text)) == 0;
}

static inline bool pps_span_starts(struct pps_span span, const char *text)
{
    return span.length >= strlen(text) && memcmp(span.text, text, strlen(text)) == 0;
}

static inline bool pps_span_ends(struct pps_span span, const char *text)
{
    return span.length >= strlen(text) &&
           memcmp(span.text + span.length - strlen(text), text, strlen(text)) == 0;
}

static inline void pps_span_skip(struct pps_span *span, size_t count)
{
    span->text += count;
    span->length -= count;
}

static inline bool pps_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The line, from 1, of a place in a text. It is counted from the start: use it for messages. */
static inline size_t pps_line_at(const char *text, const char *place)
{
    size_t line = 1;

    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

#endif
