/* The cells of a CSV file. */
#ifndef PPS_WRITERS_CSV_CELL_H
#define PPS_WRITERS_CSV_CELL_H

#include "model/value.h"

/* Appends `size` bytes of UTF-8 that a NUL follows, quoted as RFC 4180 says, and so that no
 * spreadsheet runs it. */
void pps_csv_text(struct pps_buffer *row, const char *text, size_t size);

/* Appends nothing for an undefined number. */
void pps_csv_number(struct pps_buffer *row, struct pps_number number);

#endif
