#include "stats/histogram.h"

bool pps_series_varies(const struct pps_statistics *statistics)
{
    if (statistics->min.type == PPS_INTEGER && statistics->max.type == PPS_INTEGER)
        return statistics->min.integer < statistics->max.integer;
    return pps_number_value(statistics->min) < pps_number_value(statistics->max);
}

/* `fraction` is of the range. It comes from a division, so that a sample on an edge stays on it. */
static uint32_t bin_at(double fraction, uint32_t bins)
{
    uint32_t bin = (uint32_t)(fraction * bins);

    return bin < bins ? bin : bins - 1;
}

static void count_integers(uint64_t *counts, uint32_t bins, const union pps_sample *values,
                           size_t count, int64_t min, int64_t max)
{
    double range = (double)((uint64_t)max - (uint64_t)min);

    for (size_t i = 0; i < count; i++)
        counts[bin_at((double)((uint64_t)values[i].integer - (uint64_t)min) / range, bins)]++;
}

static void count_reals(uint64_t *counts, uint32_t bins, const union pps_sample *values,
                        size_t count, double min, double max)
{
    /* The range of finite values may itself be too large for a double. */
    double scale = isfinite(max - min) ? 1 : 0.5;
    double low = min * scale;
    double range = max * scale - low;

    for (size_t i = 0; i < count; i++)
        counts[bin_at((values[i].real * scale - low) / range, bins)]++;
}

void pps_histogram_add(uint64_t *counts, uint32_t bins, const struct pps_samples *samples,
                       const struct pps_statistics *statistics)
{
    if (samples->real)
        count_reals(counts, bins, samples->values, samples->count,
                    pps_number_value(statistics->min), pps_number_value(statistics->max));
    else
        count_integers(counts, bins, samples->values, samples->count, statistics->min.integer,
                       statistics->max.integer);
}

static void merge_heat(struct pps_heat_bin *into, struct pps_heat_bin part)
{
    if (!into->filled) {
        *into = part;
        return;
    }
    if (part.min < into->min)
        into->min = part.min;
    if (part.max > into->max || (part.max == into->max && part.max_rank < into->max_rank)) {
        into->max = part.max;
        into->max_rank = part.max_rank;
    }
}

void pps_heat_add(struct pps_heat_bin *heat, const struct pps_distributions *all,
                  const struct pps_samples *samples, const struct pps_location *locations)
{
    const struct pps_rank_bin *bins = all->rank_bins.items;
    size_t bin = 0;

    for (size_t i = 0; i < samples->count; i++) {
        uint32_t rank = locations[pps_samples_place(samples, i)].rank;
        double value = samples->real ? samples->values[i].real : (double)samples->values[i].integer;

        /* Ranks mostly ascend, so the last sample's bin is the place to start. */
        while (bin > 0 && rank < bins[bin].first)
            bin--;
        while (bin + 1 < all->rank_bins.count && rank > bins[bin].last)
            bin++;
        merge_heat(&heat[bin], (struct pps_heat_bin){value, value, rank, 1});
    }
}

void pps_distribution_merge(struct pps_distribution *into, const struct pps_distribution *part)
{
    for (size_t i = 0; i < PPS_HISTOGRAM_BINS; i++)
        into->histogram[i] += part->histogram[i];
    for (size_t i = 0; i < PPS_HEAT_BINS; i++)
        if (part->heat[i].filled)
            merge_heat(&into->heat[i], part->heat[i]);
}
