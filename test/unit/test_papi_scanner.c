/* The scanner against Jansson, on random documents that are written once as PAPI would write them
 * and once as valid JSON. */
#include "input/fetcher.h"
#include "readers/papi/load.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

static const char *const events[] = {"PAPI_TOT_INS", "perf::TASK-CLOCK", "sde:::name=1"};

static uint64_t seed;

/* SplitMix64. */
static uint64_t random_word(void)
{
    uint64_t word = seed += UINT64_C(0x9e3779b97f4a7c15);

    word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
    return word ^ word >> 31;
}

static int below(size_t limit)
{
    return (int)(random_word() % limit);
}

static json_t *quoted(long long number)
{
    return json_sprintf("%lld", number);
}

static json_t *random_number(void)
{
    long long number = (long long)(random_word() >> 1);

    number >>= below(63);
    return quoted(below(8) == 0 ? -number - 1 : number);
}

static void set_numbered(json_t *object, const char *prefix, int number, json_t *value)
{
    char key[32];

    snprintf(key, sizeof key, "%s%d", prefix, number);
    json_object_set_new(object, key, value);
}

static json_t *random_value(bool layout_7)
{
    if (below(6) > 0)
        return random_number();

    json_t *value = json_pack("{so}", layout_7 ? "region_value" : "total", random_number());

    for (int read = 1, reads = 1 + below(12); read <= reads; read++)
        set_numbered(value, "read_", read, random_number());
    return value;
}

static json_t *random_name(void)
{
    static const char *const pieces[] = {"solve", "\"", "\\", "\\n", "\t",   " ",       ",",
                                         "\",",   "{",  "}",  "\n_", "name", "\xc3\xa9"};
    struct pps_buffer text = {0};

    for (int i = below(5); i > 0; i--)
        pps_buffer_text(&text, pieces[below(PPS_COUNT(pieces))]);

    json_t *name = json_string(pps_buffer_string(&text));

    pps_buffer_free(&text);
    return name;
}

static void add_call(json_t *regions, int id, int event_count)
{
    bool layout_7 = json_is_object(regions);
    json_t *name = random_name();
    json_t *call =
        layout_7 ? json_pack("{sOso}", "name", name, "parent_region_id", quoted(below(id + 1) - 1))
                 : json_pack("{so}", "region_count", quoted(1 + below(100)));

    json_object_set_new(call, "cycles", random_value(layout_7));
    if (layout_7)
        json_object_set_new(call, "real_time_nsec", random_value(layout_7));
    for (int i = 0; i < event_count; i++)
        if (!layout_7 || below(10) > 0)
            json_object_set_new(call, events[i], random_value(layout_7));
    if (layout_7)
        set_numbered(regions, "", id, call);
    else
        json_array_append_new(regions, json_pack("{so}", json_string_value(name), call));
    json_decref(name);
}

static json_t *random_document(bool layout_7, size_t most)
{
    json_t *threads = layout_7 ? json_object() : json_array();
    int event_count = below(PPS_COUNT(events) + 1);

    for (int thread = 0, count = 1 + below(3); thread < count; thread++) {
        json_t *regions = layout_7 ? json_object() : json_array();

        for (int id = 0, calls = below(most + 1); id < calls; id++)
            add_call(regions, id, event_count);
        if (layout_7)
            set_numbered(threads, "", 7 * thread, json_pack("{so}", "regions", regions));
        else
            json_array_append_new(
                threads, json_pack("{soso}", "id", quoted(99 - thread), "regions", regions));
    }
    if (!layout_7)
        return json_pack("{ssso}", "cpu in mhz", "2445", "threads", threads);

    json_t *definitions = json_object();

    for (int i = 0; i < event_count; i++)
        json_object_set_new(
            definitions, events[i],
            json_pack("{ssss}", "component", "sde", "type", below(2) ? "delta" : "instant"));
    return json_pack("{sssoso}", "papi_version", "7.0.0.0", "event_definitions", definitions,
                     "threads", threads);
}

struct style {
    const char *line_end;
    size_t indent;
    bool idle_thread;
};

static void write_unescaped(struct pps_buffer *out, const char *text, const struct style *style)
{
    pps_buffer_text(out, "\"");
    for (; *text; text++) {
        if (*text == '\n' && strchr(style->line_end, '\r'))
            pps_buffer_text(out, "\r");
        pps_buffer_add(out, text, 1);
    }
    pps_buffer_text(out, "\"");
}

static void write_as_papi(struct pps_buffer *out, json_t *value, size_t depth, bool is_threads,
                          const struct style *style)
{
    if (json_is_string(value)) {
        write_unescaped(out, json_string_value(value), style);
        return;
    }

    size_t count = json_object_size(value) + json_array_size(value);
    void *member = json_object_iter(value);

    pps_buffer_text(out, json_is_object(value) ? "{" : "[");
    for (size_t i = 0; i < count; i++, member = json_object_iter_next(value, member)) {
        const char *key = json_object_iter_key(member);

        pps_buffer_text(out, style->line_end);
        pps_buffer_repeat(out, ' ', (depth + 1) * style->indent);
        if (key) {
            write_unescaped(out, key, style);
            pps_buffer_text(out, ":");
        }
        write_as_papi(out, key ? json_object_iter_value(member) : json_array_get(value, i),
                      depth + 1, key && strcmp(key, "threads") == 0, style);
        if (i + 1 < count || (is_threads && style->idle_thread))
            pps_buffer_text(out, ",");
    }
    pps_buffer_text(out, style->line_end);
    pps_buffer_repeat(out, ' ', depth * style->indent);
    pps_buffer_text(out, json_is_object(value) ? "}" : "]");
}

/* A block of exactly the promised size, so that a sanitizer sees any read beyond it. */
static struct pps_input input_of(const char *text, size_t size)
{
    struct pps_input input = {
        .path = "rank_0", .data = calloc(size + PPS_INPUT_PADDING, 1), .size = size};

    if (!input.data)
        abort();
    memcpy(input.data, text, size);
    return input;
}

static void assert_same_call(const struct pps_papi_file *a, const struct pps_papi_call *x,
                             const struct pps_papi_file *b, const struct pps_papi_call *y)
{
    assert_int_equal(x->name_length, y->name_length);
    assert_memory_equal(x->name, y->name, x->name_length);
    assert_true(x->id == y->id && x->parent == y->parent && x->count == y->count);
    assert_int_equal(x->value_count, y->value_count);
    for (uint32_t i = 0; i < x->value_count; i++) {
        const struct pps_papi_value *v = &a->values.items[x->first_value + i];
        const char *name = pps_papi_event_name(a, v->event);
        const struct pps_papi_value *w =
            pps_papi_call_value(b, y, pps_papi_file_find_event(b, name, strlen(name), 0));

        assert_true(w && v->number == w->number &&
                    pps_papi_read_count(a, v) == pps_papi_read_count(b, w) &&
                    a->events.items[v->event].kind == b->events.items[w->event].kind);
        for (uint32_t read = 0; w && read < pps_papi_read_count(a, v); read++)
            assert_int_equal(a->reads.items[v->first_read + read],
                             b->reads.items[w->first_read + read]);
    }
}

static void assert_same_file(const struct pps_papi_file *a, const struct pps_papi_file *b)
{
    assert_true(a->layout == b->layout && a->mhz == b->mhz);
    assert_int_equal(a->threads.count, b->threads.count);
    for (size_t i = 0; i < a->threads.count; i++) {
        const struct pps_papi_thread *s = &a->threads.items[i];
        const struct pps_papi_thread *t = &b->threads.items[i];

        assert_true(s->id == t->id && s->call_count == t->call_count);
        for (uint32_t call = 0; call < s->call_count; call++)
            assert_same_call(a, &a->calls.items[s->first_call + call], b,
                             &b->calls.items[t->first_call + call]);
    }
}

static void scanner_agrees_with_jansson(void **state)
{
    static const char *const line_ends[] = {"\n", "\n", "\r\n", " \n\n", "\n\t"};
    struct pps_papi_file scanned = {0};
    struct pps_papi_file parsed = {0};
    struct pps_error error;

    (void)state;
    seed = 1;
    for (int round = 0; round < 1000; round++) {
        json_t *document = random_document(round % 4 > 0, 13);
        struct style style = {line_ends[round % 5], round % 3 > 0 ? 2 : below(9), round % 7 == 0};
        struct pps_buffer text = {0};
        char *valid = json_dumps(document, JSON_SORT_KEYS | (round % 2 ? JSON_COMPACT : 3));

        write_as_papi(&text, document, 0, false, &style);

        struct pps_input as_papi = input_of(text.data, text.size);
        struct pps_input as_json = input_of(valid, strlen(valid));

        assert_int_equal(pps_papi_load(&scanned, &as_papi, &error), 0);
        assert_int_equal(pps_papi_load(&parsed, &as_json, &error), 0);
        assert_null(scanned.document);
        assert_non_null(parsed.document);
        assert_same_file(&scanned, &parsed);
        free(as_papi.data);
        free(as_json.data);
        free(valid);
        pps_buffer_free(&text);
        json_decref(document);
    }
    pps_papi_file_free(&scanned);
    pps_papi_file_free(&parsed);
}

static struct pps_fetch_order describe(const void *name, size_t index)
{
    (void)index;
    return (struct pps_fetch_order){"/proc/self/fd", name, NULL, PPS_FETCH_START};
}

/* How far the parts so far have come in the file that was loaded whole. */
struct progress {
    const struct pps_papi_file *whole;
    size_t parts, threads;
    uint32_t calls;
};

static void follow_part(void *context, const struct pps_papi_file *part)
{
    struct progress *done = context;
    const struct pps_papi_file *whole = done->whole;

    done->parts++;
    for (size_t i = 0; whole && i < part->threads.count; i++) {
        const struct pps_papi_thread *thread = &part->threads.items[i];

        if (!thread->continued) {
            assert_true(done->threads == 0 ||
                        done->calls == whole->threads.items[done->threads - 1].call_count);
            done->threads++;
            done->calls = 0;
        }

        const struct pps_papi_thread *same = &whole->threads.items[done->threads - 1];

        assert_int_equal(thread->id, same->id);
        for (uint32_t call = 0; call < thread->call_count; call++)
            assert_same_call(part, &part->calls.items[thread->first_call + call], whole,
                             &whole->calls.items[same->first_call + done->calls++]);
    }
}

/* Loads the text as a long file, and expects what it gives in one piece. True if the parts did. */
static bool agrees_in_parts(const struct pps_buffer *text, int status)
{
    struct pps_papi_file slid = {0};
    struct pps_papi_file whole = {0};
    struct progress done = {status == 0 ? &whole : NULL, 0, 0, 0};
    struct pps_input input = {.path = "rank_0"};
    struct pps_input copy = input_of(text->data, text->size);
    char *block = copy.data;
    struct pps_error error;
    int descriptor = memfd_create("long", 0);
    char name[16];

    snprintf(name, sizeof name, "%d", descriptor);

    struct pps_fetcher *fetcher =
        pps_fetcher_create((struct pps_fetch_limits){.opens = 1}, describe, name);

    assert_int_equal(write(descriptor, text->data, text->size), text->size);
    assert_int_equal(pps_fetcher_get(fetcher, 0, 1, &input, &error), 0);
    assert_non_null(input.window);
    assert_int_equal(pps_papi_load(&whole, &copy, &error), status);

    int taken =
        pps_papi_load_parts(&slid, &input, &(struct pps_papi_taker){follow_part, &done}, &error);

    assert_in_range(taken, 0, status == 0);
    if (taken)
        assert_true(done.parts > 1 && done.threads == whole.threads.count &&
                    done.calls == whole.threads.items[done.threads - 1].call_count);
    pps_papi_file_free(&slid);
    pps_papi_file_free(&whole);
    pps_fetcher_destroy(fetcher);
    close(descriptor);
    free(block);
    return taken;
}

static void write_long_document(struct pps_buffer *text, bool layout_7, const struct style *style)
{
    for (size_t start = text->size; text->size < (size_t)2 * PPS_INPUT_START;) {
        json_t *document = random_document(layout_7, 2000);

        text->size = start;
        write_as_papi(text, document, 0, false, style);
        json_decref(document);
    }
}

static void a_window_changes_nothing(void **state)
{
    (void)state;
    seed = 3;
    for (int round = 0; round < 6; round++) {
        struct pps_buffer text = {0};

        pps_buffer_text(&text, round == 1 ? "\xef\xbb\xbf" : "");
        write_long_document(&text, round % 3 > 0,
                            &(struct style){round % 2 ? "\r\n" : "\n", 2, false});
        assert_int_equal(agrees_in_parts(&text, 0), round % 3 > 0);
        /* Whatever follows the document must be seen, however far behind it. */
        pps_buffer_repeat(&text, '\n', PPS_INPUT_START);
        assert_false(agrees_in_parts(&text, 0));
        pps_buffer_text(&text, "{");
        agrees_in_parts(&text, -1);
        text.size = PPS_INPUT_START + (round > 0 ? (size_t)below(PPS_INPUT_START - 10) : 0);
        agrees_in_parts(&text, -1);
        pps_buffer_free(&text);
    }
}

static void assert_refused(struct pps_papi_file *file, const char *text, size_t size,
                           const char *cause)
{
    struct pps_input input = input_of(text, size);
    struct pps_error error;

    assert_int_equal(pps_papi_load(file, &input, &error), -1);
    if (!strstr(error.text, cause))
        fail_msg("\"%s\" lacks \"%s\", for:\n%s", error.text, cause, input.data);
    free(input.data);
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    struct pps_papi_file file = {0};

    (void)state;
    seed = 2;
    for (int round = 0; round < 10; round++) {
        json_t *document = random_document(round % 3 > 0, 3);
        struct pps_buffer text = {0};
        struct pps_buffer appended = {0};

        write_as_papi(&text, document, 0, false, &(struct style){"\n", 2, false});
        for (size_t size = 1; size < text.size; size++) {
            /* A brace within a name can pass for the end of a document. */
            bool unclear = text.data[size - 1] == '}' && text.data[size - 2] != ' ';

            assert_refused(&file, text.data, size, unclear ? "line " : "the file is cut short");
            appended.size = 0;
            pps_buffer_add(&appended, text.data, size);
            pps_buffer_add(&appended, text.data, text.size);
            /* Before its first key is whole, nothing shows that the fragment was a document. */
            assert_refused(&file, appended.data, appended.size,
                           size < 20 ? "line " : "a second document");
        }
        pps_buffer_free(&text);
        pps_buffer_free(&appended);
        json_decref(document);
    }
    pps_papi_file_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scanner_agrees_with_jansson),
        cmocka_unit_test(a_window_changes_nothing),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
