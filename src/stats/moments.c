#include "stats/moments.h"

#include "stats/key.h"

static const struct pps_extremes no_extremes = {INT64_MAX, INT64_MIN, UINT64_MAX, UINT64_MAX};

static uint64_t location_of(const struct pps_samples *samples, size_t index,
                            const struct pps_location *locations)
{
    return pps_location_key(locations[pps_samples_place(samples, index)]);
}

struct pps_extremes pps_extremes_of(const struct pps_samples *samples,
                                    const struct pps_location *locations, bool unordered)
{
    struct pps_extremes extremes = no_extremes;
    int64_t mask = pps_key_mask(samples->real);

    for (size_t i = 0; i < samples->count; i++) {
        int64_t key = pps_key(samples->values[i].integer, mask);
        /* Among ascending locations the first of equal samples wins, so ties need no look. */
        bool contends = unordered || i == 0 ? key <= extremes.min || key >= extremes.max
                                            : key < extremes.min || key > extremes.max;

        if (__builtin_expect(contends, 0)) {
            uint64_t at = location_of(samples, i, locations);

            pps_extremes_merge(&extremes, &(struct pps_extremes){key, key, at, at});
        }
    }
    return extremes;
}

void pps_extremes_merge(struct pps_extremes *extremes, const struct pps_extremes *other)
{
    if (other->min < extremes->min ||
        (other->min == extremes->min && other->min_at < extremes->min_at)) {
        extremes->min = other->min;
        extremes->min_at = other->min_at;
    }
    if (other->max > extremes->max ||
        (other->max == extremes->max && other->max_at < extremes->max_at)) {
        extremes->max = other->max;
        extremes->max_at = other->max_at;
    }
}

void pps_extremes_finish(const struct pps_extremes *extremes, bool real,
                         struct pps_statistics *statistics)
{
    statistics->min = pps_key_number(extremes->min, real);
    statistics->max = pps_key_number(extremes->max, real);
    statistics->min_at = pps_location_of_key(extremes->min_at);
    statistics->max_at = pps_location_of_key(extremes->max_at);
}

static int exponent_of(const struct pps_statistics *statistics)
{
    return pps_exact_exponent(fmax(-statistics->min.real, statistics->max.real));
}

struct pps_exact_sum pps_sum_of(const struct pps_samples *samples,
                                const struct pps_statistics *statistics)
{
    struct pps_exact_sum sum = {0};

    if (samples->count > 0 && samples->real) {
        pps_exact_add(&sum, &samples->values->real, samples->count, exponent_of(statistics));
    } else {
        for (size_t i = 0; i < samples->count; i++)
            sum.limbs[0] += samples->values[i].integer;
    }
    return sum;
}

/* (sum - count * mean) / count, in units of 2^exponent. */
static double mean_error(const struct pps_exact_sum *sum, const struct pps_statistics *statistics,
                         int exponent)
{
    struct pps_exact_sum rest = {0};

    pps_exact_add(&rest, &statistics->mean, 1, exponent);
    for (int limb = 0; limb < 3; limb++)
        rest.limbs[limb] = sum->limbs[limb] - rest.limbs[limb] * statistics->count;
    return pps_exact_divide(&rest, 0, statistics->count);
}

void pps_sum_finish(const struct pps_exact_sum *sum, struct pps_statistics *statistics)
{
    if (statistics->min.type == PPS_REAL) {
        int exponent = exponent_of(statistics);

        statistics->sum = pps_number_real(pps_exact_divide(sum, exponent, 1));
        statistics->mean = pps_exact_divide(sum, exponent, statistics->count);
        statistics->mean_error = mean_error(sum, statistics, exponent);
    } else {
        statistics->wide_sum = sum->limbs[0];
        statistics->sum = pps_number_integer(statistics->wide_sum);
        statistics->mean = pps_exact_quotient(statistics->wide_sum, statistics->count);
    }
}

/* How a sample's distance from the mean is taken, in units of 2^scale_exponent. */
struct centre {
    /* Integers lose the mean's whole part first, since a double may not hold them. */
    bool subtract_whole;
    int64_t whole;
    /* Reals are scaled first, so that no square overflows. */
    int scale_exponent;
    double scale, offset;
    /* Of the bound on the squares. */
    int exponent;
};

static double distance(const struct centre *centre, union pps_sample sample, bool real)
{
    if (real)
        return sample.real * centre->scale - centre->offset;
    if (centre->subtract_whole)
        return (double)(sample.integer - centre->whole) - centre->offset;
    return (double)sample.integer - centre->offset;
}

static struct centre centre_of(const struct pps_statistics *statistics)
{
    bool real = statistics->min.type == PPS_REAL;
    struct centre centre = {.scale = 1, .offset = statistics->mean};
    union pps_sample min = {statistics->min.integer};
    union pps_sample max = {statistics->max.integer};

    if (real) {
        centre.scale_exponent = exponent_of(statistics);
        centre.scale = ldexp(1, -centre.scale_exponent);
        centre.offset *= centre.scale;
    } else if ((pps_int128)max.integer - min.integer <= INT64_MAX) {
        centre.subtract_whole = true;
        centre.whole = (int64_t)(statistics->wide_sum / statistics->count);
        centre.offset =
            (double)(int64_t)(statistics->wide_sum % statistics->count) / (double)statistics->count;
    }

    double farthest = fmax(-distance(&centre, min, real), distance(&centre, max, real));

    centre.exponent = pps_exact_exponent(farthest * farthest);
    return centre;
}

struct pps_exact_sum pps_squares_of(const struct pps_samples *samples,
                                    const struct pps_statistics *statistics)
{
    enum { BLOCK = 1024 };
    struct pps_exact_sum sum = {0};

    if (samples->count == 0 || statistics->min.integer == statistics->max.integer)
        return sum;

    const struct centre centre = centre_of(statistics);
    const bool real = samples->real;
    double squares[BLOCK];

    for (size_t done = 0; done < samples->count; done += BLOCK) {
        size_t count = samples->count - done < BLOCK ? samples->count - done : BLOCK;

        for (size_t i = 0; i < count; i++) {
            double deviation = distance(&centre, samples->values[done + i], real);

            squares[i] = deviation * deviation;
        }
        pps_exact_add(&sum, squares, count, centre.exponent);
    }
    return sum;
}

void pps_squares_finish(const struct pps_exact_sum *squares, struct pps_statistics *statistics)
{
    struct centre centre = centre_of(statistics);
    double variance = pps_exact_divide(squares, centre.exponent, statistics->count);

    /* The squares are about the rounded mean, which shows where samples differ in their last bits.
     * No sample is nearer to the true mean than that is, so at most half is taken off. */
    variance -= statistics->mean_error * statistics->mean_error;
    statistics->stddev = ldexp(sqrt(variance), centre.scale_exponent);
}
