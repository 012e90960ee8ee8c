/* What HPCToolkit leaves as text: the names of its files, and the SUMMARY line of a log. */
#include "base/array.h"
#include "readers/hpctoolkit/log.h"
#include "readers/hpctoolkit/name.h"
#include "unit.h"

#include <string.h>

static struct pps_hpctoolkit_name parsed(const char *name)
{
    struct pps_hpctoolkit_name result;

    if (!pps_hpctoolkit_name_parse(name, &result))
        fail_msg("%s was refused", name);
    return result;
}

static void names_are_read_from_the_right(void **state)
{
    static const struct {
        const char *name;
        struct pps_hpctoolkit_name wanted;
    } cases[] = {
        {"a-000012-003-007f0100-45-0.hpcrun", {"a", 1, 12, 3, 45, 0x7f0100, 0, false}},
        {"a-2d.x-1234567-1500-a8c00001-9-11.log",
         {"a-2d.x", 6, 1234567, 1500, 9, 0xa8c00001, 11, true}},
        {"a-000001-000-7f0100-101.log", {"a", 1, 1, 0, 101, 0x7f0100, 0, true}},
        {"a-202401-000001-000-123-7.log", {"a-202401", 8, 1, 0, 7, 0x123, 0, true}},
        {"a-000000-000-ffffffffa8c00001-1-0.log", {"a", 1, 0, 0, 1, 0xffffffffa8c00001, 0, true}},
    };

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        struct pps_hpctoolkit_name name = parsed(cases[i].name);

        assert_int_equal(pps_hpctoolkit_process_compare(&name, &cases[i].wanted), 0);
        assert_int_equal(name.thread, cases[i].wanted.thread);
        assert_int_equal(name.is_log, cases[i].wanted.is_log);
    }
}

static void other_names_are_refused(void **state)
{
    static const char *const names[] = {
        "",
        ".log",
        "job.log",
        "-000000-000-1-1-0.log",
        "000000-000-1-1.log",
        "a-000000-000-1-1-0.hpctrace",
        "a-000000-000-1-1-0.log~",
        "a-0-0-1-1-0.log",
        "a-000000-000-xyz-1-0.log",
        "a-000000-000--1-0.log",
        "a-2147483648-000-1-1-0.log",
        "a-000000-000-10000000000000000-1-0.log",
    };
    struct pps_hpctoolkit_name name;

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(names); i++)
        if (pps_hpctoolkit_name_parse(names[i], &name))
            fail_msg("%s was taken", names[i]);
}

static void every_field_but_the_thread_tells_processes_apart(void **state)
{
    static const char *const rising[] = {
        "a-000001-000-f-9-2.log",  "a-000001-000-f-9-10.log", "a-000001-000-f-10-0.log",
        "a-000001-000-10-1-0.log", "a-000002-000-1-1-0.log",  "ab-000000-000-1-1-0.log",
        "b-000000-000-1-1-0.log",
    };
    struct pps_hpctoolkit_name profile = parsed("a-000001-500-f-9-2.hpcrun");

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(rising); i++) {
        struct pps_hpctoolkit_name a = parsed(rising[i]);

        assert_int_equal(pps_hpctoolkit_process_compare(&a, &profile) == 0, i == 0);
        for (size_t j = 0; j < PPS_COUNT(rising); j++) {
            struct pps_hpctoolkit_name b = parsed(rising[j]);
            int order = pps_hpctoolkit_process_compare(&a, &b);

            assert_int_equal(PPS_COMPARE(order, 0), PPS_COMPARE(i, j));
        }
    }
}

static int parse_log(const char *text, size_t size, struct pps_hpctoolkit_log *log,
                     struct pps_error *error)
{
    char padded[256 + PPS_INPUT_PADDING] = {0};

    memcpy(padded, text, size);
    return pps_hpctoolkit_log_parse(&(struct pps_input){.data = padded, .size = size}, log, error);
}

static void each_form_gives_its_counts_or_fails_when_cut(void **state)
{
    static const struct {
        const char *text;
        struct pps_hpctoolkit_log wanted;
    } cases[] = {
        {"SUMMARY: samples: 9 || blocks: 12 || errors: 34 (1 drops, 0 filters, 1 segvs) || "
         "intervals 9 (0 suspicious)\n",
         {{-1, 12, 34, -1}}},
        {"SUMMARY: total: 9, recorded: 56, blocked: 12, errors: 34, intervals: 9 (susp: 0)\n",
         {{56, 12, 34, -1}}},
        {"SUMMARY: samples: 9 (recorded: 56, blocked: 12, errant: 34), intervals: 9 "
         "(suspicious: 0) SAMPLING WAS DISABLED\n frames: 1 (trolled: 2)\n",
         {{56, 12, 34, -1}}},
        {"ACC SUMMARY:\n samples: 1 (recorded: 1, dropped: 0)\nSUMMARY: samples: 9 (recorded: 56, "
         "blocked: 12, errant: 34, trolled: 78),\n frames: 1 (trolled: 2)\n",
         {{56, 12, 34, 78}}},
        {"\xef\xbb\xbf  SUMMARY: cpu samples: 9 (recorded: 9223372036854775807, blocked: 0, "
         "errant: 34, trolled: 78, yielded: 1), \r\n",
         {{INT64_MAX, 0, 34, 78}}},
    };

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        for (size_t size = 0; size <= strlen(cases[i].text); size++) {
            struct pps_hpctoolkit_log log;
            struct pps_error error;

            if (parse_log(cases[i].text, size, &log, &error) == 0)
                assert_memory_equal(&log, &cases[i].wanted, sizeof log);
            else
                assert_true(size < strlen(cases[i].text));
        }
    }
}

static void a_bad_log_gets_its_cause(void **state)
{
    static const char *const cases[][2] = {
        {"", "no SUMMARY line: the process was killed, or is still running"},
        {"ACC SUMMARY:\n", "no SUMMARY line: the process was killed, or is still running"},
        {"\xff\xfeS", "the file is UTF-16: save it as UTF-8"},
        {"\n\nSUMMARY: samples: 9 (recorded: 5\n)", "line 3: the SUMMARY line is cut short"},
        {"SUMMARY: (recorded: -5)", "line 1: 'recorded' is not followed by a count"},
        {"SUMMARY: (errant: 9223372036854775808)", "line 1: 'errant' is not followed by a count"},
        {"SUMMARY: all (is well)", "line 1: the SUMMARY line has an unknown form"},
    };

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        struct pps_hpctoolkit_log log;
        struct pps_error error;

        assert_int_equal(parse_log(cases[i][0], strlen(cases[i][0]), &log, &error), -1);
        assert_string_equal(error.text, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_read_from_the_right),
        cmocka_unit_test(other_names_are_refused),
        cmocka_unit_test(every_field_but_the_thread_tells_processes_apart),
        cmocka_unit_test(each_form_gives_its_counts_or_fails_when_cut),
        cmocka_unit_test(a_bad_log_gets_its_cause),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
