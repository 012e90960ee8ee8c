/* Numbers as decimal text. Like all of the library, this runs in the C locale. */
#ifndef PPS_BASE_DECIMAL_H
#define PPS_BASE_DECIMAL_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

__extension__ typedef __int128 pps_int128;

void pps_decimal_integer(struct pps_buffer *out, pps_int128 value);

/* A finite value in the fewest digits that read back as it, spelled as Python spells it: 3.0,
 * 0.0001, 1e-05, 1e+16. */
void pps_decimal_real(struct pps_buffer *out, double value);

/* True if the `length` bytes are all digits, at least one, and their value is at most `most`. */
bool pps_decimal_parse(const char *text, size_t length, uint64_t most, uint64_t *value);

#endif
