/* Structs travel whole, followed by what they point to: the receiver ignores their pointers. */
#include "model/pack.h"

#include <stdlib.h>
#include <string.h>

void pps_profile_pack(const struct pps_profile *profile, struct pps_buffer *message)
{
    PPS_PACK(message, *profile);
    for (size_t i = 0; i < profile->regions.count; i++) {
        PPS_PACK(message, profile->regions.items[i]);
        pps_pack_string(message, profile->regions.items[i].name);
    }
    for (size_t i = 0; i < profile->metrics.count; i++) {
        PPS_PACK(message, profile->metrics.items[i]);
        pps_pack_string(message, profile->metrics.items[i].name);
        pps_pack_string(message, profile->metrics.items[i].unit);
    }
    pps_buffer_add(message, profile->series.items,
                   profile->series.count * sizeof *profile->series.items);
    for (size_t i = 0; i < profile->notes.count; i++)
        pps_pack_string(message, profile->notes.items[i]);
}

static int unpack_region(struct pps_profile *profile, const char **cursor, uint32_t *regions,
                         size_t index, struct pps_error *error)
{
    struct pps_region sent;

    PPS_UNPACK(cursor, sent);
    if (pps_profile_add_region(profile, sent.parent == PPS_NONE ? PPS_NONE : regions[sent.parent],
                               pps_unpack_string(cursor), sent.name_length, &regions[index],
                               error) < 0)
        return -1;
    pps_region_absorb(&profile->regions.items[regions[index]], &sent);
    return 0;
}

static int unpack_metric(struct pps_profile *profile, const char **cursor, uint32_t *id,
                         struct pps_error *error)
{
    struct pps_metric sent;

    PPS_UNPACK(cursor, sent);

    const char *name = pps_unpack_string(cursor);

    if (pps_profile_add_metric(profile, name, pps_unpack_string(cursor), sent.kind, id, error) < 0)
        return -1;
    pps_first_met_lower(&profile->metrics.items[*id].first_met, sent.first_met);
    profile->metrics.items[*id].hidden |= sent.hidden;
    return 0;
}

static int unpack_series(struct pps_profile *profile, const char **cursor, const uint32_t *regions,
                         const uint32_t *metrics, struct pps_error *error)
{
    struct pps_series sent;
    uint32_t id;

    PPS_UNPACK(cursor, sent);
    if (pps_profile_add_series(profile, regions[sent.region], metrics[sent.metric], &id, error) < 0)
        return -1;

    struct pps_series *series = &profile->series.items[id];

    sent.statistics.count += series->statistics.count;
    series->statistics = sent.statistics;
    series->real |= sent.real;
    return 0;
}

int pps_profile_unpack(struct pps_profile *profile, const char **cursor, struct pps_error *error)
{
    struct pps_profile sent;

    PPS_UNPACK(cursor, sent);

    uint32_t *regions = pps_array_zeroed(sent.regions.count + sent.metrics.count, sizeof *regions);

    if (!regions)
        return pps_error_memory(error);

    uint32_t *metrics = regions + sent.regions.count;
    int status = 0;

    for (size_t i = 0; status == 0 && i < sent.regions.count; i++)
        status = unpack_region(profile, cursor, regions, i, error);
    for (size_t i = 0; status == 0 && i < sent.metrics.count; i++)
        status = unpack_metric(profile, cursor, &metrics[i], error);
    for (size_t i = 0; status == 0 && i < sent.series.count; i++)
        status = unpack_series(profile, cursor, regions, metrics, error);
    for (size_t i = 0; status == 0 && i < sent.notes.count; i++)
        status = pps_profile_add_note(profile, pps_unpack_string(cursor), error);
    free(regions);
    return status;
}

void pps_problems_pack(const pps_problems *problems, struct pps_buffer *message)
{
    PPS_PACK(message, problems->count);
    for (size_t i = 0; i < problems->count; i++) {
        pps_pack_string(message, problems->items[i].file);
        pps_pack_string(message, problems->items[i].cause);
        PPS_PACK(message, problems->items[i].doubtful);
    }
}

int pps_problems_unpack(pps_problems *problems, const char **cursor, struct pps_error *error)
{
    size_t count;

    PPS_UNPACK(cursor, count);
    while (count-- > 0) {
        const char *file = pps_unpack_string(cursor);

        if (pps_problems_add(problems, file, pps_unpack_string(cursor), error) < 0)
            return -1;
        PPS_UNPACK(cursor, problems->items[problems->count - 1].doubtful);
    }
    return 0;
}

static void pack_finding(const struct pps_finding *finding, struct pps_buffer *message)
{
    PPS_PACK(message, *finding);
    pps_pack_string(message, finding->kind);
    pps_pack_string(message, finding->message);
    pps_buffer_add(message, finding->ranks.items, finding->ranks.count * sizeof(uint32_t));
    for (size_t i = 0; i < finding->figures.count; i++) {
        PPS_PACK(message, finding->figures.items[i].value);
        pps_pack_string(message, finding->figures.items[i].name);
    }
}

static bool unpack_finding(struct pps_run *run, const char **cursor)
{
    struct pps_finding sent;

    PPS_UNPACK(cursor, sent);

    const char *kind = pps_unpack_string(cursor);
    struct pps_finding *finding =
        pps_run_add_finding(run, kind, sent.region, pps_unpack_string(cursor));
    bool complete = finding != NULL;

    for (size_t i = 0; complete && i < sent.ranks.count; i++) {
        uint32_t rank;

        PPS_UNPACK(cursor, rank);
        complete = PPS_PUSH(finding->ranks, rank);
    }
    for (size_t i = 0; complete && i < sent.figures.count; i++) {
        struct pps_number value;

        PPS_UNPACK(cursor, value);
        complete = pps_finding_add_figure(finding, pps_unpack_string(cursor), value);
    }
    return complete;
}

void pps_run_pack(const struct pps_run *run, struct pps_buffer *message)
{
    PPS_PACK(message, *run);
    pps_pack_string(message, run->name);
    pps_pack_string(message, run->format);
    for (size_t i = 0; i < run->findings.count; i++)
        pack_finding(&run->findings.items[i], message);
    pps_hosts_pack(&run->hosts, message);
    pps_distributions_pack(&run->distributions, message);
    pps_profile_pack(&run->profile, message);
    pps_problems_pack(&run->problems, message);
}

int pps_run_unpack(struct pps_run *run, const char **cursor, struct pps_error *error)
{
    PPS_UNPACK(cursor, *run);

    size_t findings = run->findings.count;

    run->name = strdup(pps_unpack_string(cursor));
    run->format = strdup(pps_unpack_string(cursor));
    run->profile = (struct pps_profile){0};
    run->hosts = (struct pps_hosts){0};
    run->distributions = (struct pps_distributions){0};
    run->problems = (pps_problems){0};
    memset(&run->findings, 0, sizeof run->findings);
    if (!run->name || !run->format)
        return pps_error_memory(error);
    while (findings-- > 0)
        if (!unpack_finding(run, cursor))
            return pps_error_memory(error);
    if (pps_hosts_unpack(&run->hosts, cursor, error) < 0 ||
        pps_distributions_unpack(&run->distributions, cursor, error) < 0 ||
        pps_profile_unpack(&run->profile, cursor, error) < 0)
        return -1;
    return pps_problems_unpack(&run->problems, cursor, error);
}
