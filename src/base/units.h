/* Numbers for people: three significant digits, in a unit that suits the value. All is ASCII, and
 * what is not finite is "-". */
#ifndef PPS_BASE_UNITS_H
#define PPS_BASE_UNITS_H

#include <stdint.h>

/* Returned by value, so that f(pps_units_seconds(t).text) needs no buffer. */
struct pps_label {
    char text[32];
};

/* 0.0123, 1.23, 123, 1230; with an exponent beyond those. */
struct pps_label pps_units_plain(double value);

/* 12.3 ns, 1.23 us, 123 ms, 1.23 s, 20.5 min, 3.42 h. */
struct pps_label pps_units_seconds(double seconds);

/* Whole numbers in full up to 99999; otherwise 1.23, 123k, 1.23M, 1.23G. */
struct pps_label pps_units_count(double value);

/* As a time or as bytes (123 B, 1.23 kB) if the unit is one of those; otherwise as a count. */
struct pps_label pps_units_value(double value, const char *unit);

/* 0.5 is 50.0%; also 100% and <0.1%. */
struct pps_label pps_units_percent(double fraction);

/* The ending of a regular noun. */
static inline const char *pps_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
