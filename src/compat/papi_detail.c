#include "compat/papi_detail.h"

#include "compat/papi_derived.h"
#include "compat/papi_json.h"

#include <string.h>

enum form { QUOTED, REAL, SECONDS };

/* A rate's operands, as events of the file, or PPS_NONE. */
struct operands {
    uint32_t numerator, denominator;
    double divisor;
};

struct renderer {
    const struct pps_papi_file *file;
    struct pps_papi_json json;
    uint32_t cpu_time;
    struct operands rates[PPS_PAPI_RATES];
};

static uint32_t event_named(const struct pps_papi_file *file, const char *name)
{
    if (strcmp(name, PPS_TIME) == 0)
        return PPS_PAPI_REAL_TIME;
    return pps_papi_file_find_event(file, name, strlen(name), 0);
}

/* Reading 0 is the call's own value; the others are what PAPI_hl_read saw. */
static int64_t reading(const struct renderer *r, const struct pps_papi_value *value, uint32_t which)
{
    return which == 0 ? value->number : r->file->reads.items[value->first_read + which - 1];
}

/* A value with reads is an object of its readings, and any other is bare. */
static void start_reading(struct renderer *r, uint32_t which, uint32_t read_count)
{
    if (which > 0) {
        pps_papi_json_numbered_key(&r->json, "read_", which);
    } else if (read_count > 0) {
        pps_papi_json_open(&r->json);
        pps_papi_json_key(&r->json, "region_value");
    }
}

static void render_value(struct renderer *r, const char *key, const struct pps_papi_value *value,
                         enum form form)
{
    uint32_t reads = pps_papi_read_count(r->file, value);

    pps_papi_json_key(&r->json, key);
    for (uint32_t which = 0; which <= reads; which++) {
        int64_t number = reading(r, value, which);

        start_reading(r, which, reads);
        if (form == QUOTED)
            pps_papi_json_quoted_integer(&r->json, number);
        else if (form == REAL)
            pps_papi_json_whole_real(&r->json, number);
        else
            pps_papi_json_rounded(&r->json, (double)number / PPS_PAPI_NS_PER_SECOND);
    }
    if (reads > 0)
        pps_papi_json_close(&r->json);
}

/* False if the call lacks an operand. */
static bool render_rate(struct renderer *r, const struct pps_papi_call *call, size_t rate)
{
    const struct operands *operands = &r->rates[rate];
    const struct pps_papi_value *over = pps_papi_call_value(r->file, call, operands->numerator);
    const struct pps_papi_value *under = pps_papi_call_value(r->file, call, operands->denominator);

    if (!over || !under)
        return false;

    uint32_t over_reads = pps_papi_read_count(r->file, over);
    uint32_t under_reads = pps_papi_read_count(r->file, under);
    uint32_t reads = over_reads < under_reads ? over_reads : under_reads;
    double scale = under->event == PPS_PAPI_REAL_TIME ? PPS_PAPI_NS_PER_SECOND : 1;

    pps_papi_json_key(&r->json, pps_papi_rates[rate].label);
    for (uint32_t which = 0; which <= reads; which++) {
        start_reading(r, which, reads);
        pps_papi_json_rounded(&r->json, (double)reading(r, over, which) / operands->divisor /
                                            ((double)reading(r, under, which) / scale));
    }
    if (reads > 0)
        pps_papi_json_close(&r->json);
    return true;
}

static bool is_replaced(const struct renderer *r, const bool *has_rate, uint32_t event)
{
    for (size_t i = 0; i < PPS_PAPI_RATES; i++)
        if (has_rate[i] && (event == r->rates[i].numerator || event == r->rates[i].denominator))
            return true;
    return event < PPS_PAPI_TIMERS || event == r->cpu_time;
}

static void render_derived(struct renderer *r, const struct pps_papi_call *call)
{
    const struct pps_papi_value *values = &r->file->values.items[call->first_value];
    const struct pps_papi_value *cpu_time = pps_papi_call_value(r->file, call, r->cpu_time);
    bool has_rate[PPS_PAPI_RATES];

    render_value(r, PPS_PAPI_REAL_TIME_LABEL,
                 pps_papi_call_value(r->file, call, PPS_PAPI_REAL_TIME), SECONDS);
    if (cpu_time)
        render_value(r, PPS_PAPI_CPU_TIME_LABEL, cpu_time, SECONDS);
    for (size_t i = 0; i < PPS_PAPI_RATES; i++)
        has_rate[i] = render_rate(r, call, i);
    for (uint32_t i = 0; i < call->value_count; i++)
        if (!is_replaced(r, has_rate, values[i].event))
            render_value(r, pps_papi_event_name(r->file, values[i].event), &values[i], REAL);
}

static void render_raw(struct renderer *r, const struct pps_papi_call *call)
{
    const struct pps_papi_value *values = &r->file->values.items[call->first_value];

    pps_papi_json_key(&r->json, "parent_region_id");
    pps_papi_json_quoted_integer(&r->json, call->parent_id);
    for (uint32_t i = 0; i < call->value_count; i++)
        render_value(r, pps_papi_event_name(r->file, values[i].event), &values[i], QUOTED);
}

static void render_thread(struct renderer *r, const struct pps_papi_thread *thread, bool derived)
{
    pps_papi_json_numbered_key(&r->json, "", thread->id);
    pps_papi_json_open(&r->json);
    pps_papi_json_key(&r->json, "regions");
    pps_papi_json_open(&r->json);
    for (uint32_t i = 0; i < thread->call_count; i++) {
        const struct pps_papi_call *call = &r->file->calls.items[thread->first_call + i];

        pps_papi_json_numbered_key(&r->json, "", call->id);
        pps_papi_json_open(&r->json);
        pps_papi_json_key(&r->json, "name");
        pps_papi_json_string(&r->json, call->name, call->name_length);
        (derived ? render_derived : render_raw)(r, call);
        pps_papi_json_close(&r->json);
    }
    pps_papi_json_close(&r->json);
    pps_papi_json_close(&r->json);
}

void pps_papi_detail_render(const struct pps_papi_file *file, bool derived, struct pps_buffer *out)
{
    struct renderer r = {.file = file,
                         .json = {.out = out, .depth = PPS_PAPI_RANK_DEPTH},
                         .cpu_time = event_named(file, PPS_PAPI_CPU_TIME_NAME)};

    for (size_t i = 0; i < PPS_PAPI_RATES; i++) {
        const struct pps_rate *rate = &pps_rates[pps_rate_named(pps_papi_rates[i].name)];

        r.rates[i] = (struct operands){event_named(file, rate->numerator),
                                       event_named(file, rate->denominator), rate->divisor};
    }
    pps_papi_json_open(&r.json);
    pps_papi_json_key(&r.json, "threads");
    pps_papi_json_open(&r.json);
    for (size_t i = 0; i < file->threads.count; i++)
        render_thread(&r, &file->threads.items[i], derived);
    pps_papi_json_close(&r.json);
    pps_papi_json_close(&r.json);
}
