#include "model/samples.h"

#include "base/array.h"

#include <stdlib.h>

static bool grow(struct pps_samples *samples)
{
    size_t capacity = samples->capacity > 0 ? 2 * samples->capacity : 8;
    union pps_sample *values = reallocarray(samples->values, capacity, sizeof *values);

    if (!values)
        return false;
    samples->values = values;
    samples->capacity = capacity;
    return true;
}

static void release(struct pps_places *places)
{
    if (places && --places->users == 0) {
        free(places->items);
        free(places);
    }
}

static bool starts_with_places_of(const struct pps_places *places,
                                  const struct pps_samples *samples)
{
    size_t same = 0;

    while (same < samples->count && same < places->count &&
           places->items[same] == pps_samples_place(samples, same))
        same++;
    return same == samples->count;
}

static bool take_own_places(struct pps_samples *samples)
{
    struct pps_places *own = malloc(sizeof *own);
    uint32_t *items = reallocarray(NULL, samples->capacity, sizeof *items);

    if (!own || !items) {
        free(own);
        free(items);
        return false;
    }
    for (size_t i = 0; i < samples->count; i++)
        items[i] = pps_samples_place(samples, i);
    *own = (struct pps_places){items, samples->count, samples->capacity, .users = 1};
    release(samples->places);
    samples->places = own;
    return true;
}

/* Makes `place` that of the next sample. A list only grows at its end, so its other users keep
 * their places. */
static bool go_on_with(struct pps_samples *samples, uint32_t place, const struct pps_samples *like)
{
    if (samples->count == 0)
        samples->first_place = place;
    if (!samples->places && !pps_samples_expect(samples, place) && like && like->places &&
        starts_with_places_of(like->places, samples)) {
        samples->places = like->places;
        samples->places->users++;
    }
    if (pps_samples_expect(samples, place))
        return true;

    bool at_end = samples->places && samples->places->count == samples->count;

    return (at_end || take_own_places(samples)) && PPS_PUSH(*samples->places, place);
}

bool pps_samples_add_any(struct pps_samples *samples, struct pps_number value, uint32_t place,
                         const struct pps_samples *like)
{
    if ((samples->count == samples->capacity && !grow(samples)) ||
        !go_on_with(samples, place, like))
        return false;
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
    release(samples->places);
    *samples = (struct pps_samples){0};
}
