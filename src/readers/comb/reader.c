#include "readers/comb/reader.h"

#include "readers/comb/file.h"
#include "readers/comb/name.h"

#include <stdlib.h>

static const char stray_note[] =
    "Some files have lines that are not Comb's timers, such as warnings or failed checks.";
static const char no_bench_note[] =
    "Some rank has a test without bench-comm, as when a job is killed: its phases are directly "
    "under the test.";

struct state {
    struct pps_comb_file file;
    struct pps_buffer title;
    struct pps_sink *sink;
    uint32_t time, shortest, longest;
};

static bool claims(const char *name, struct pps_name_facts *facts)
{
    struct pps_comb_name parsed;

    if (!pps_comb_name_parse(name, &parsed))
        return false;
    facts->label.rank = parsed.number;
    facts->run_name_length = parsed.run_length;
    facts->tentative = !parsed.firm;
    return true;
}

static bool recognises(const struct pps_input *input)
{
    return pps_comb_opening(input) != PPS_COMB_FOREIGN;
}

static void *create(void)
{
    return calloc(1, sizeof(struct state));
}

static void destroy(void *memory)
{
    struct state *state = memory;

    pps_comb_file_free(&state->file);
    pps_buffer_free(&state->title);
    free(state);
}

static bool is_phase(struct pps_span name)
{
    return pps_span_is(name, "pre-comm") || pps_span_is(name, "post-recv") ||
           pps_span_is(name, "post-send") || pps_span_is(name, "wait-recv") ||
           pps_span_is(name, "wait-send") || pps_span_is(name, "post-comm");
}

static uint32_t give_timer(const struct state *state, uint32_t parent,
                           const struct pps_comb_timer *timer)
{
    struct pps_sink *sink = state->sink;
    uint32_t entry =
        pps_sink_enter(sink, parent, timer->name.text, timer->name.length, timer->count);

    pps_sink_integer(sink, entry, state->time, timer->sum);
    pps_sink_real(sink, entry, state->shortest, (double)timer->min / PPS_NANOSECONDS);
    pps_sink_real(sink, entry, state->longest, (double)timer->max / PPS_NANOSECONDS);
    return entry;
}

static uint32_t enter_test(struct state *state, const struct pps_comb_test *test)
{
    struct pps_buffer *title = &state->title;

    pps_comb_title(test, " ", title);
    return pps_sink_enter(state->sink, PPS_NONE, pps_buffer_string(title), title->size,
                          PPS_CALLS_UNKNOWN);
}

/* Comb does not time a test, so its time is that of the timers directly under it. */
static void give_test(struct state *state, const struct pps_comb_test *test)
{
    const struct pps_comb_timer *timers = state->file.timers.items;
    uint32_t root = enter_test(state, test);
    uint32_t bench = PPS_NONE;

    for (size_t i = test->first; i < test->end; i++) {
        if (!is_phase(timers[i].name)) {
            uint32_t entry = give_timer(state, root, &timers[i]);

            pps_sink_integer(state->sink, root, state->time, timers[i].sum);
            if (pps_span_is(timers[i].name, "bench-comm"))
                bench = entry;
        }
    }
    for (size_t i = test->first; i < test->end; i++) {
        if (!is_phase(timers[i].name))
            continue;
        give_timer(state, bench == PPS_NONE ? root : bench, &timers[i]);
        if (bench == PPS_NONE) {
            pps_sink_integer(state->sink, root, state->time, timers[i].sum);
            pps_sink_note(state->sink, no_bench_note);
        }
    }
}

static int read_file(void *memory, struct pps_input *input, struct pps_sink *sink,
                     struct pps_error *error)
{
    struct state *state = memory;
    const struct pps_comb_file *file = &state->file;

    if (pps_comb_parse(&state->file, input, error) < 0)
        return -1;
    if (!file->is_rank)
        return 0;
    state->sink = sink;
    state->time = pps_sink_time(sink, PPS_NANOSECONDS);
    state->shortest = pps_sink_extreme(sink, "shortest_call", "s", false);
    state->longest = pps_sink_extreme(sink, "longest_call", "s", true);
    pps_sink_summed_calls(sink);
    pps_sink_job_size(sink, file->job_size);
    pps_sink_location(sink, (struct pps_location){.rank = file->rank});
    if (file->first_stray > 0)
        pps_sink_note(sink, stray_note);
    for (size_t i = 0; i < file->tests.count; i++)
        if (file->tests.items[i].end > file->tests.items[i].first)
            give_test(state, &file->tests.items[i]);
    return pps_buffer_check(&state->title, error);
}

const struct pps_reader pps_comb_reader = {
    .name = "comb",
    .looks_for = "Comb_NN_procRRRR, or Comb's output in NAME.RANK or NAME_RANK",
    .claims = claims,
    .recognises = recognises,
    .create = create,
    .destroy = destroy,
    .read = read_file,
};
