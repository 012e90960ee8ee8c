#include "base/decimal.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void pps_decimal_integer(struct pps_buffer *out, pps_int128 value)
{
    char text[48];
    char *first = text + sizeof text;
    bool negative = value < 0;

    do {
        *--first = (char)('0' + abs((int)(value % 10)));
        value /= 10;
    } while (value != 0);
    if (negative)
        *--first = '-';
    pps_buffer_add(out, first, (size_t)(text + sizeof text - first));
}

/* Writes the significant digits of a value that is not negative; returns the first one's power. */
static int shortest_digits(double value, char digits[static DBL_DECIMAL_DIG + 1])
{
    char text[32];
    /* Any decimal of 15 digits survives a normal double, so a shorter one shows as zeros. */
    int count = value < DBL_MIN ? 1 : DBL_DIG;

    for (;; count++) {
        snprintf(text, sizeof text, "%#.*e", count - 1, value);
        if (count == DBL_DECIMAL_DIG || strtod(text, NULL) == value)
            break;
    }
    int power = (int)strtol(text + count + 2, NULL, 10);

    digits[0] = text[0];
    memcpy(digits + 1, text + 2, (size_t)count - 1);
    while (count > 1 && digits[count - 1] == '0')
        count--;
    digits[count] = '\0';
    return power;
}

void pps_decimal_real(struct pps_buffer *out, double value)
{
    char digits[DBL_DECIMAL_DIG + 1];
    int power = shortest_digits(fabs(value), digits);
    int count = (int)strlen(digits);

    if (signbit(value))
        pps_buffer_text(out, "-");
    if (power < -4 || power >= 16) {
        pps_buffer_format(out, "%c%s%se%+03d", digits[0], count > 1 ? "." : "", digits + 1, power);
    } else if (power < 0) {
        pps_buffer_format(out, "0.%.*s%s", -power - 1, "000", digits);
    } else if (count > power + 1) {
        pps_buffer_format(out, "%.*s.%s", power + 1, digits, digits + power + 1);
    } else {
        pps_buffer_format(out, "%s%.*s.0", digits, power + 1 - count, "000000000000000");
    }
}

bool pps_decimal_parse(const char *text, size_t length, uint64_t most, uint64_t *value)
{
    uint64_t parsed = 0;

    for (size_t i = 0; i < length; i++) {
        unsigned digit = (unsigned)(text[i] - '0');

        if (digit > 9 || __builtin_mul_overflow(parsed, 10, &parsed) ||
            __builtin_add_overflow(parsed, digit, &parsed))
            return false;
    }
    if (length == 0 || parsed > most)
        return false;
    *value = parsed;
    return true;
}
