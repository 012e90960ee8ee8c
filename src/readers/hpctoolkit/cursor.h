/* Reading big-endian fields without ever passing the end. A read that would pass it gives zero and
 * marks the cursor, so a caller may take several fields and check once. */
#ifndef PPS_READERS_HPCTOOLKIT_CURSOR_H
#define PPS_READERS_HPCTOOLKIT_CURSOR_H

#include "base/error.h"
#include "base/span.h"

#include <endian.h>
#include <stdint.h>
#include <string.h>

struct pps_cursor {
    const char *at, *end;
    bool overrun;
};

static inline uint16_t pps_big_u16(const char *bytes)
{
    uint16_t value;

    memcpy(&value, bytes, sizeof value);
    return be16toh(value);
}

static inline uint32_t pps_big_u32(const char *bytes)
{
    uint32_t value;

    memcpy(&value, bytes, sizeof value);
    return be32toh(value);
}

static inline uint64_t pps_big_u64(const char *bytes)
{
    uint64_t value;

    memcpy(&value, bytes, sizeof value);
    return be64toh(value);
}

/* Steps over `count` records of `size` bytes and returns the first, or NULL after an overrun. */
static inline const char *pps_cursor_take(struct pps_cursor *cursor, uint64_t count, size_t size)
{
    const char *first = cursor->at;
    uint64_t bytes;

    if (cursor->overrun || __builtin_mul_overflow(count, size, &bytes) ||
        bytes > (uint64_t)(cursor->end - first)) {
        cursor->overrun = true;
        return NULL;
    }
    cursor->at += bytes;
    return first;
}

static inline uint16_t pps_cursor_u16(struct pps_cursor *cursor)
{
    const char *bytes = pps_cursor_take(cursor, 1, sizeof(uint16_t));

    return bytes ? pps_big_u16(bytes) : 0;
}

static inline uint32_t pps_cursor_u32(struct pps_cursor *cursor)
{
    const char *bytes = pps_cursor_take(cursor, 1, sizeof(uint32_t));

    return bytes ? pps_big_u32(bytes) : 0;
}

static inline uint64_t pps_cursor_u64(struct pps_cursor *cursor)
{
    const char *bytes = pps_cursor_take(cursor, 1, sizeof(uint64_t));

    return bytes ? pps_big_u64(bytes) : 0;
}

static inline struct pps_span pps_cursor_text(struct pps_cursor *cursor)
{
    uint32_t length = pps_cursor_u32(cursor);
    const char *bytes = pps_cursor_take(cursor, length, 1);

    return (struct pps_span){bytes ? bytes : "", bytes ? length : 0};
}

/* The failure for an overrun in the named part of the file. Returns -1. */
static inline int pps_cursor_fail(const char *part, struct pps_error *error)
{
    return pps_error_set(error, "the file is cut short or damaged in its %s", part);
}

#endif
