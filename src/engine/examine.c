#include "engine/examine.h"

#include "analysis/spread.h"
#include "engine/exchange.h"

#include <stdlib.h>

/* One region of one job, and the round in which its times travel. */
struct choice {
    size_t job, round;
    uint32_t region;
};

static double stake_of(const struct pps_profile *profile, uint32_t region)
{
    /* A rank that waits long for others is their victim. */
    if (profile->regions.items[region].communication)
        return 0;
    return pps_spread_stake(
        pps_profile_statistics(profile, region, pps_profile_metric(profile, PPS_TIME_SELF)));
}

static int examine(struct pps_spread *spread, const struct pps_buffer *times,
                   struct pps_layout layout, struct pps_error *error)
{
    return !times->failed && pps_spread_examine(spread, (void *)times->data,
                                                times->size / sizeof(struct pps_rank_time), layout)
               ? 0
               : pps_error_memory(error);
}

static int choose_regions(struct pps_batch *batch, struct pps_buffer *choices,
                          struct pps_error *error)
{
    for (size_t job = 0; job < batch->count && !batch->options->no_findings; job++) {
        struct pps_run *run = &batch->jobs[job].run;
        struct pps_spread *place;

        /* The statistics of single calls do not tell which regions to choose. */
        if (batch->options->sampling != PPS_BY_LOCATION &&
            !pps_strings_contain(&run->profile.notes, pps_summed_calls_note))
            continue;
        for (uint32_t region = 0; region < run->profile.regions.count; region++)
            if (!pps_spreads_offer(&run->spreads, region, stake_of(&run->profile, region), &place))
                return pps_error_memory(error);
        for (size_t round = 0; round < run->spreads.count; round++) {
            struct choice choice = {job, round, run->spreads.items[round].region};

            PPS_PACK(choices, choice);
        }
    }
    return 0;
}

static void pack_round(const struct pps_batch *batch, const struct pps_buffer *choices,
                       size_t round, struct pps_buffer *message)
{
    struct pps_buffer times = {0};
    struct choice choice;

    for (const char *cursor = choices->data; pps_unpack_more(choices, cursor);) {
        PPS_UNPACK(&cursor, choice);

        const struct pps_job *job = &batch->jobs[choice.job];

        times.size = 0;
        if (choice.round == round)
            pps_rank_times_pack(&job->run.profile, choice.region, job->samples,
                                job->store.locations.items, &times);
        if (times.size > 0) {
            PPS_PACK(message, choice.job);
            PPS_PACK(message, times.size);
            pps_buffer_add(message, times.data, times.size);
        }
    }
    message->failed |= times.failed;
    pps_buffer_free(&times);
}

static int examine_round(struct pps_batch *batch, const struct pps_buffer *message, size_t round,
                         struct pps_error *error)
{
    struct pps_buffer *times = pps_array_zeroed(batch->count, sizeof *times);
    size_t job;
    size_t size;
    int status = 0;

    if (!times)
        return pps_error_memory(error);
    for (const char *cursor = message->data; pps_unpack_more(message, cursor); cursor += size) {
        PPS_UNPACK(&cursor, job);
        PPS_UNPACK(&cursor, size);
        pps_buffer_add(&times[job], cursor, size);
    }
    for (job = 0; job < batch->count; job++) {
        struct pps_run *run = &batch->jobs[job].run;
        struct pps_layout layout = {&run->hosts, batch->options->ranks_per_node};

        if (status == 0 && round < run->spreads.count)
            status = examine(&run->spreads.items[round], &times[job], layout, error);
        pps_buffer_free(&times[job]);
    }
    free(times);
    return status;
}

static size_t count_rounds(const struct pps_buffer *choices)
{
    struct choice choice;
    size_t rounds = 0;

    for (const char *cursor = choices->data; pps_unpack_more(choices, cursor);) {
        PPS_UNPACK(&cursor, choice);
        rounds += choice.round == rounds;
    }
    return rounds;
}

int pps_batch_examine(struct pps_batch *batch, struct pps_error *error)
{
    bool root = pps_team_rank(batch->team) == 0;
    struct pps_buffer choices = {0};
    struct pps_buffer message = {0};
    int status =
        pps_team_agree(batch->team, root ? choose_regions(batch, &choices, error) : 0, error);

    if (status == 0)
        status = pps_team_broadcast(batch->team, &choices, error);
    for (size_t round = 0, rounds = status == 0 ? count_rounds(&choices) : 0;
         status == 0 && round < rounds; round++) {
        message.size = 0;
        pack_round(batch, &choices, round, &message);
        status = pps_team_gather(batch->team, &message, error);
        if (status == 0 && root)
            status = examine_round(batch, &message, round, error);
        status = pps_team_agree(batch->team, status, error);
    }
    pps_buffer_free(&choices);
    pps_buffer_free(&message);
    return status;
}

int pps_job_examine_region(struct pps_job *job, uint32_t region, const struct pps_job *single,
                           const struct pps_options *options, struct pps_error *error)
{
    struct pps_layout layout = {&job->store.hosts, options->ranks_per_node};
    struct pps_buffer times = {0};
    struct pps_spread *spread;

    if (options->no_findings || job->store.profile.regions.items[region].communication)
        return 0;
    if (!pps_spreads_offer(&job->run.spreads, region, stake_of(&single->run.profile, 0), &spread))
        return pps_error_memory(error);
    if (!spread)
        return 0;
    pps_rank_times_pack(&single->run.profile, 0, single->samples, single->store.locations.items,
                        &times);

    int status = examine(spread, &times, layout, error);

    pps_buffer_free(&times);
    return status;
}

void pps_spreads_pack(const pps_spreads *spreads, struct pps_buffer *message)
{
    PPS_PACK(message, spreads->count);
    pps_buffer_add(message, spreads->items, spreads->count * sizeof *spreads->items);
}

int pps_spreads_unpack(pps_spreads *spreads, const char **cursor, struct pps_error *error)
{
    struct pps_spread sent;
    struct pps_spread *place;
    size_t count;

    PPS_UNPACK(cursor, count);
    while (count-- > 0) {
        PPS_UNPACK(cursor, sent);
        if (!pps_spreads_offer(spreads, sent.region, sent.stake, &place))
            return pps_error_memory(error);
        if (place)
            *place = sent;
    }
    return 0;
}

void pps_run_renumber_spreads(struct pps_run *run)
{
    for (size_t i = 0; i < run->spreads.count; i++) {
        uint32_t region = 0;

        /* A region's turn is its number in the outline. */
        while (run->profile.regions.items[region].first_met.turn != run->spreads.items[i].region)
            region++;
        run->spreads.items[i].region = region;
    }
}
