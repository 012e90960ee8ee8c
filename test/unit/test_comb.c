#include "unit.h"

#include "readers/comb/file.h"
#include "readers/comb/name.h"

#include <stdlib.h>

#define HEAD "Started rank 1 of 2\nStarting test A\n"
#define TIMER "t: num 2 sum 3.0 s min 1.0 s max 2.0 s\n"

static struct pps_comb_file file;
static struct pps_error error;

static int parse(const char *path, const char *text, size_t size)
{
    static char content[8192];
    struct pps_input input = {.path = path, .data = content, .size = size};

    memset(content, 0, sizeof content);
    memcpy(content, text, size);
    return pps_comb_parse(&file, &input, &error);
}

static void names_tell_the_run(void **state)
{
    static const struct {
        const char *name;
        size_t run_length;
        uint32_t number;
        bool firm;
    } cases[] = {{"Comb_07_proc0012", 7, 12, true},    {"Comb_07_proc12345", 7, 12345, true},
                 {"sepout..@comb_1.10", 15, 10, true}, {"run.3", 3, 3, false},
                 {"Comb_19999", 5, 19999, false},      {"Comb_00_proc_0001", 13, 1, false}};
    static const char *const others[] = {"",
                                         "7",
                                         ".7",
                                         "Comb_00_summary",
                                         "run3",
                                         "run.",
                                         "run.combined",
                                         "Comb_0x_proc0001",
                                         "a.log",
                                         "run.2147483648"};
    struct pps_comb_name parsed;

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        assert_true(pps_comb_name_parse(cases[i].name, &parsed));
        assert_int_equal(parsed.run_length, cases[i].run_length);
        assert_int_equal(parsed.number, cases[i].number);
        assert_int_equal(parsed.firm, cases[i].firm);
    }
    for (size_t i = 0; i < PPS_COUNT(others); i++)
        assert_false(pps_comb_name_parse(others[i], &parsed));
}

static void an_average_becomes_an_exact_sum(void **state)
{
    static const char text[] = HEAD "t:   num 3 avg 0.100000001 s min 0.05 s max 12 s";

    (void)state;
    assert_int_equal(parse("run.1", text, strlen(text)), 0);
    assert_true(file.is_rank && file.averages);
    assert_int_equal(file.timers.count, 1);
    assert_int_equal(file.timers.items->sum, 300000003);
    assert_int_equal(file.timers.items->min, 50000000);
    assert_int_equal(file.timers.items->max, 12000000000);
}

static void damage_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"hello\n", "no line says"},
        {"Started rank 2 of 2\n", "line 1: a job of 2 ranks has no rank 2"},
        {"Started rank 1 of 2147483648\n", "line 1: the job has more ranks"},
        {"Started rank 1 of 2\n" TIMER, "line 2: the timer t is in no test"},
        {HEAD TIMER TIMER, "line 4: the timer t is repeated"},
        {HEAD "\nStarting test A\n", "line 4: the title 'Starting test A' is repeated"},
        {HEAD TIMER HEAD, "line 4: a second header"},
        {HEAD TIMER "u: num 1 avg 1 s min 1 s max 1 s\n", "line 4: the file mixes"},
        {HEAD "t: num 2 sum 3,0 s min 1,0 s max 2,0 s\n", "line 3: 't: num 2 sum 3,0"},
        {HEAD "t: num 2 sum nan s min 1 s max 2 s\n", "line 3: 't: num 2 sum nan"},
        {HEAD "Starting\xc2\xa0test\n", "line 3: 'Starting\xc2\xa0test' has a no-break space"},
        {HEAD "a warning" TIMER, "line 3: 'a warningt: num"},
        {HEAD "t: num 99 avg 999999999 s min 1 s max 1 s\n", "line 3: the total of t is beyond"},
    };

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        assert_int_equal(parse("run.1", cases[i][0], strlen(cases[i][0])), -1);
        if (strncmp(error.text, cases[i][1], strlen(cases[i][1])) != 0)
            fail_msg("'%s', not '%s'", error.text, cases[i][1]);
    }
}

static void no_cut_inside_a_timer_gives_a_value(void **state)
{
    static const char text[] = HEAD TIMER;

    (void)state;
    for (size_t size = sizeof HEAD; size < strlen(text) - 1; size++) {
        assert_int_equal(parse("run.1", text, size), -1);
        assert_non_null(strstr(error.text, "line 3: the file is cut short"));
    }
}

static void a_test_has_at_most_100_timers(void **state)
{
    struct pps_buffer text = {0};

    (void)state;
    pps_buffer_text(&text, HEAD);
    for (int i = 1; i <= 101; i++) {
        pps_buffer_format(&text, "%d" TIMER, i);
        assert_int_equal(parse("run.1", text.data, text.size), i <= 100 ? 0 : -1);
    }
    assert_string_equal(error.text, "line 103: the test has more than 100 timers");
    pps_buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_tell_the_run),
        cmocka_unit_test(an_average_becomes_an_exact_sum),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(no_cut_inside_a_timer_gives_a_value),
        cmocka_unit_test(a_test_has_at_most_100_timers),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    pps_comb_file_free(&file);
    return failed;
}
