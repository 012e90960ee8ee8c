#include "writers/csv_cell.h"

#include <string.h>

static bool looks_like_formula(const char *text)
{
    char first = text[strspn(text, " ")];

    return first != '\0' && strchr("=+-@\t\r\n", first);
}

void pps_csv_text(struct pps_buffer *row, const char *text, size_t size)
{
    /* Some spreadsheets split at semicolons or tabs, which could uncover a formula. */
    const char *quote = strcspn(text, ",\"\r\n;\t") < size ? "\"" : "";

    pps_buffer_text(row, quote);
    pps_buffer_text(row, looks_like_formula(text) ? "'" : "");
    for (size_t i = 0; i < size; i++)
        pps_buffer_repeat(row, text[i], text[i] == '"' ? 2 : 1);
    pps_buffer_text(row, quote);
}

void pps_csv_number(struct pps_buffer *row, struct pps_number number)
{
    if (number.type == PPS_INTEGER)
        pps_decimal_integer(row, number.integer);
    else if (number.type == PPS_REAL)
        pps_decimal_real(row, number.real);
}
