/* Cube writes the attributes of a formula's elements without quotes, as in
 * <cubeplaggr cubeplaggrtype=plus>, and reads them in no other form. That is not XML, so they get
 * their quotes on the way to expat. */
#ifndef PPS_CUBE_ANCHOR_QUOTES_H
#define PPS_CUBE_ANCHOR_QUOTES_H

#include "base/buffer.h"

/* Zeroed, it is at the start of a text. */
struct pps_cube_quoter {
    /* The bytes of "<cubepl" that were just seen: all of them until its tag ends. */
    size_t matched;
    /* In that tag: the last byte, and the quote that is open, or 0. */
    char last, quote;
    /* It is in a value whose opening quote was added. */
    bool added;
};

/* Appends the next piece of the text, which may be cut anywhere. */
void pps_cube_quote(struct pps_cube_quoter *quoter, const char *text, size_t size,
                    struct pps_buffer *out);

#endif
