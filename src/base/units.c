#include "base/units.h"

#include "base/array.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A unit serves values that round to less than `below` of it. */
struct step {
    const char *suffix;
    double size, below;
};

static const struct step times[] = {{" ns", 1e-9, 1000}, {" us", 1e-6, 1000}, {" ms", 1e-3, 1000},
                                    {" s", 1, 1000},     {" min", 60, 120},   {" h", 3600, 1000}};
static const struct step counts[] = {{"", 1, 1000},    {"k", 1e3, 1000},  {"M", 1e6, 1000},
                                     {"G", 1e9, 1000}, {"T", 1e12, 1000}, {"P", 1e15, 1000},
                                     {"E", 1e18, 1000}};
static const struct step bytes[] = {{" B", 1, 1000},    {" kB", 1e3, 1000},  {" MB", 1e6, 1000},
                                    {" GB", 1e9, 1000}, {" TB", 1e12, 1000}, {" PB", 1e15, 1000}};

static struct pps_label whole(double value, const char *suffix)
{
    struct pps_label label;

    snprintf(label.text, sizeof label.text, "%lld%s", (long long)value, suffix);
    return label;
}

static bool is_whole_below(double value, double limit)
{
    return fabs(value) < limit && value == floor(value);
}

/* Rounding comes first, since it can carry into the next power or unit: 999.7 ms is 1.00 s. */
static double rounded(double value)
{
    char text[32];

    snprintf(text, sizeof text, "%.2e", value);
    return strtod(text, NULL);
}

static struct pps_label three_digits(double value, const char *suffix)
{
    struct pps_label label = {"-"};
    double shown = rounded(value);
    double size = fabs(shown);

    if (!isfinite(value))
        return label;
    if (value == 0)
        return whole(0, suffix);
    if (size >= 100 && size < 1e6)
        return whole(shown, suffix);
    snprintf(label.text, sizeof label.text, size >= 1e-3 && size < 100 ? "%#.3g%s" : "%.2e%s",
             value, suffix);
    return label;
}

static struct pps_label scaled(double value, const struct step *steps, size_t count)
{
    const struct step *step = steps;

    while (step < steps + count - 1 && rounded(fabs(value) / step->size) >= step->below)
        step++;
    return three_digits(value / step->size, step->suffix);
}

struct pps_label pps_units_plain(double value)
{
    return three_digits(value, "");
}

struct pps_label pps_units_seconds(double seconds)
{
    return seconds == 0 ? whole(0, " s") : scaled(seconds, times, PPS_COUNT(times));
}

struct pps_label pps_units_count(double value)
{
    return is_whole_below(value, 1e5) ? whole(value, "") : scaled(value, counts, PPS_COUNT(counts));
}

struct pps_label pps_units_value(double value, const char *unit)
{
    for (size_t i = 0; i < PPS_COUNT(times); i++) {
        if (strcmp(unit, times[i].suffix + 1) == 0)
            return pps_units_seconds(value * times[i].size);
    }
    if (strcmp(unit, "B") != 0 && strcmp(unit, "bytes") != 0)
        return pps_units_count(value);
    return is_whole_below(value, 1000) ? whole(value, " B")
                                       : scaled(value, bytes, PPS_COUNT(bytes));
}

struct pps_label pps_units_percent(double fraction)
{
    double percent = 100 * fraction;
    struct pps_label label = {"<0.1%"};

    if (!(fabs(percent) < 99.95) || percent == 0)
        return three_digits(percent, "%");
    if (percent < 0 || percent >= 0.1)
        snprintf(label.text, sizeof label.text, "%.1f%%", percent);
    return label;
}
