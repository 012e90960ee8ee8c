#include "model/samples.h"

#include <stdlib.h>

static bool grow(struct pps_samples *samples)
{
    size_t capacity = samples->capacity > 0 ? 2 * samples->capacity : 8;
    union pps_sample *values = reallocarray(samples->values, capacity, sizeof *values);

    if (!values)
        return false;
    samples->values = values;
    if (samples->places) {
        uint32_t *places = reallocarray(samples->places, capacity, sizeof *places);

        if (!places)
            return false;
        samples->places = places;
    }
    samples->capacity = capacity;
    return true;
}

static bool list_places(struct pps_samples *samples)
{
    samples->places = reallocarray(NULL, samples->capacity, sizeof *samples->places);
    for (size_t i = 0; samples->places && i < samples->count; i++)
        samples->places[i] = samples->first_place + (uint32_t)i;
    return samples->places != NULL;
}

bool pps_samples_add_any(struct pps_samples *samples, struct pps_number value, uint32_t place)
{
    if (samples->count == samples->capacity && !grow(samples))
        return false;
    if (samples->count == 0)
        samples->first_place = place;
    if (!samples->places && place != samples->first_place + samples->count && !list_places(samples))
        return false;
    if (samples->places)
        samples->places[samples->count] = place;
    if (value.type == PPS_REAL)
        pps_samples_make_real(samples);
    if (samples->real)
        samples->values[samples->count++].real = pps_number_value(value);
    else
        samples->values[samples->count++].integer = value.integer;
    return true;
}

void pps_samples_make_real(struct pps_samples *samples)
{
    for (size_t i = 0; !samples->real && i < samples->count; i++)
        samples->values[i] = (union pps_sample){.real = (double)samples->values[i].integer};
    samples->real = true;
}

/* Adds up the samples of one place from *next on while the sum keeps its type, and moves *next. */
static struct pps_number add_up_place(const struct pps_samples *samples, size_t *next)
{
    uint32_t place = pps_samples_place(samples, *next);
    struct pps_number total = {0};
    long double real = 0;
    pps_int128 integer = 0;

    for (; *next < samples->count && pps_samples_place(samples, *next) == place; ++*next) {
        union pps_sample value = samples->values[*next];
        struct pps_number sum = samples->real ? pps_number_real((double)(real += value.real))
                                              : pps_number_integer(integer += value.integer);

        if (total.type != PPS_UNDEFINED && sum.type != total.type)
            break;
        total = sum;
    }
    return total;
}

bool pps_samples_intersect(const struct pps_samples *samples, const struct pps_samples *others,
                           struct pps_samples *kept)
{
    size_t other = 0;

    kept->real = samples->real;
    for (size_t next = 0; next < samples->count;) {
        uint32_t place = pps_samples_place(samples, next);
        struct pps_number total = add_up_place(samples, &next);

        while (other < others->count && pps_samples_place(others, other) < place)
            other++;
        if (other < others->count && pps_samples_place(others, other) == place &&
            !pps_samples_add(kept, total, place))
            return false;
    }
    return true;
}

void pps_samples_free(struct pps_samples *samples)
{
    free(samples->values);
    free(samples->places);
    *samples = (struct pps_samples){0};
}
