/* Names from users' files are arbitrary bytes. These functions make them safe to show. */
#ifndef PPS_BASE_TEXT_H
#define PPS_BASE_TEXT_H

#include "base/buffer.h"

#include <stddef.h>

/* Appends `length` bytes of text, with U+FFFD for each byte that is not UTF-8. */
void pps_text_utf8(struct pps_buffer *out, const char *text, size_t length);

/* Likewise, and spells out what a terminal would obey: \n, \t, \x1b, \u202e. */
void pps_text_printable(struct pps_buffer *out, const char *text, size_t length);

/* The terminal columns that printable text takes. */
size_t pps_text_width(const char *printable);

/* Appends printable text, with "..." for its middle if it is wider than `columns` (at least 3).
 * Returns the columns taken. */
size_t pps_text_fit(struct pps_buffer *out, const char *printable, size_t columns);

/* Appends a name of any bytes, made printable and then fitted. */
void pps_text_name(struct pps_buffer *out, const char *name, size_t columns);

#endif
