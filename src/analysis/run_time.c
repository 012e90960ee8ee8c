#include "analysis/run_time.h"

static double time_of_roots(const struct pps_run *run)
{
    const struct pps_profile *profile = &run->profile;
    uint32_t time = pps_profile_metric(profile, PPS_TIME);
    /* What every location spent in the roots, and the most that one spent beyond that. */
    double common = 0;
    double excess = NAN;
    double longest = NAN;
    size_t roots = 0;

    for (uint32_t id = 0; id < profile->regions.count; id++) {
        const struct pps_region *region = &profile->regions.items[id];
        const struct pps_statistics *statistics = pps_profile_statistics(profile, id, time);

        if (!statistics || region->parent != PPS_NONE)
            continue;

        /* The regions of a flat run may lie within each other, and so do not add up. */
        bool everywhere = !run->flat && region->tally.locations == run->locations;
        double least = everywhere ? pps_number_value(statistics->min) : 0;

        roots++;
        common += least;
        excess = fmax(excess, pps_number_value(statistics->max) - least);
        longest = fmax(longest, pps_number_value(statistics->max));
    }
    if (roots == 0 || (roots == 1 && !run->per_call))
        return longest;
    return fmax(common + excess, pps_number_value(run->total_time) / (double)run->locations);
}

double pps_run_time(const struct pps_run *run)
{
    return run->saved_time.type != PPS_UNDEFINED ? pps_number_value(run->saved_time)
                                                 : time_of_roots(run);
}
