/* File names, integers, and what is said about files that cannot be read. */
#include "readers/papi/load.h"
#include "readers/papi/reader.h"
#include "readers/papi/tokens.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static void claims_only_papi_names(void **state)
{
    static const struct {
        const char *name;
        bool claimed;
        uint32_t rank;
    } cases[] = {
        {"rank_000003.json", true, 3},
        {"rank_0012", true, 12},
        {"rank_123456", true, 123456},
        {"rank_2147483647.json", true, 2147483647},
        {"rank_2147483648.json", true, PPS_NONE},
        {"rank_99999999999999999999999", true, PPS_NONE},
        {"rank_AutCnu", true, PPS_NONE},
        {"rank_7utCn2", true, PPS_NONE},
        {"rank_AutCnu.json", false, PPS_NONE},
        {"rank_notes", false, PPS_NONE},
        {"rank_0001~", false, PPS_NONE},
        {"rank_00001~", false, PPS_NONE},
        {"rank_000000.json.bak", false, PPS_NONE},
        {"._rank_000000.json", false, PPS_NONE},
        {"rank_.json", false, PPS_NONE},
        {"papi_sum.json", false, PPS_NONE},
    };

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        struct pps_name_facts facts = {.label = {PPS_NONE, 0}};

        assert_int_equal(pps_papi_reader.claims(cases[i].name, &facts), cases[i].claimed);
        assert_int_equal(facts.label.rank, cases[i].rank);
    }
}

static bool takes_integer(const char *digits, int64_t *value)
{
    enum { BEFORE = 16 };
    char text[BEFORE + 32 + PPS_INPUT_PADDING] = {0};
    const char *at = text + BEFORE;
    const char *counter_at = at;
    int length = snprintf(text, sizeof text, "9876543210987654%s\"", digits);
    bool taken = pps_token_integer(&at, value);
    int64_t counter = 0;

    assert_int_equal(pps_token_counter(&counter_at, &counter), taken);
    assert_true(counter_at == at && (!taken || counter == *value));
    return taken && at == text + length;
}

static void reads_integers_of_every_length(void **state)
{
    static const char *const refused[] = {"",
                                          "-",
                                          "+1",
                                          "1.0",
                                          "1e3",
                                          "12/",
                                          "12345678:",
                                          "1\xb1",
                                          "9223372036854775808",
                                          "-9223372036854775809",
                                          "18446744073709551617"};
    int64_t value = 0;
    char text[32];

    (void)state;
    for (long long number = INT64_MAX; number > 0; number /= 3) {
        snprintf(text, sizeof text, "-%lld", number);
        assert_true(takes_integer(text + 1, &value) && value == number);
        assert_true(takes_integer(text, &value) && value == -number);
    }
    assert_true(takes_integer("-9223372036854775808", &value) && value == INT64_MIN);
    assert_true(takes_integer("00000000000000000000042", &value) && value == 42);
    for (size_t i = 0; i < PPS_COUNT(refused); i++)
        assert_false(takes_integer(refused[i], &value));
}

/* In these texts, ' stands for a quote. */
#define THREADS(threads) "{'event_definitions':{'E':{'type':'delta'}},'threads':{" threads "}}"
#define REGIONS(regions) THREADS("'0':{'regions':{" regions "}}")
#define CALL(id, parent, rest) "'" id "':{'name':'r','parent_region_id':" parent rest "}"
#define TIME ",'real_time_nsec':1"
#define VALUE(value) REGIONS(CALL("0", "-1", TIME ",'E':" value))
/* Eight lines in PAPI's shape, with a name that is not JSON. */
#define SHAPED                                                                                     \
    "{\n'papi_version':'7',\n'event_definitions':{\n},\n'threads':{\n'0':{\n'regions':{'0':{\n"    \
    "'name':'say 'hi'',\n"
#define WHOLE SHAPED "'parent_region_id':'-1',\n'real_time_nsec':'1'\n}}}}}\n"

static const struct {
    const char *text, *cause;
} bad_files[] = {
    {"", "the file is empty"},
    {"[1]", "it lists no threads"},
    {"{\n'a': 1,\n'b' 2}", "line 3: not JSON"},
    {"{'threads':{", "line 1: the file is cut short"},
    {THREADS("") "\n" THREADS(""), "line 2: a second document"},
    {THREADS("") "\ndone", "line 2: text follows"},
    {VALUE("1,'E':2"), "line 1: duplicate object key"},
    {VALUE("'1x'"), "thread 0, region 0: E is \"1x\", which is not an integer"},
    {VALUE("1.5"), "E is 1.5, which is not an integer"},
    {VALUE("null"), "E is not a number"},
    {VALUE("'9223372036854775808'"), "does not fit 64 bits"},
    {VALUE("9223372036854775808"), "line 1: too big integer"},
    {VALUE("9007199254740993.0"), "digits were lost"},
    {VALUE("{'read_1':1}"), "E: region_value is missing"},
    {VALUE("{'region_value':1,'read_2':1}"), "E: read_1 is missing"},
    {VALUE("1,'F':1"), "F is not in event_definitions"},
    {REGIONS(CALL("0", "-1", "")), "real_time_nsec is missing"},
    {REGIONS(CALL("x", "-1", TIME)), "region x: its key is not a number"},
    {REGIONS(CALL("0", "0", TIME)), "its parent, 0, is not a region before it"},
    {REGIONS(CALL("0", "1", TIME) "," CALL("1", "-1", TIME)), "its parent, 1, is not"},
    {REGIONS(CALL("1", "-1", TIME) "," CALL("01", "-1", TIME)), "region 1: it is listed twice"},
    {THREADS("'1':{'regions':{}},'01':{'regions':{}}"), "thread 1 is listed twice"},
    {THREADS("'2147483648':{'regions':{}}"), "the limit of 2147483647"},
    {"{'event_definitions':{'E':{'type':'new'}},'threads':{}}", "the type of event E"},
    {"{'event_definitions':{'E':'delta'},'threads':[]}", "unreleased PAPI"},
    {"{'threads':[]}", "cpu in mhz is missing"},
    {SHAPED "'parent_reg", "line 9: the file is cut short"},
    {WHOLE WHOLE, "line 12: a second document"},
    {SHAPED WHOLE, "line 9: a second document"},
    {SHAPED "'parent_region_id':'-1',\n'cycles':'1x'\n}}}}}", "line 10: not what PAPI writes"},
    {SHAPED "'cycles':'1',\n'parent_region_id':'-1'\n}}}}}", "line 9: not what PAPI writes"},
};

static int load(struct pps_papi_file *file, const char *text, struct pps_error *error)
{
    static char data[1024];
    struct pps_input input = {.path = "rank_0", .data = data, .size = strlen(text)};

    memset(data, 0, sizeof data);
    for (size_t i = 0; i < input.size; i++)
        data[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return pps_papi_load(file, &input, error);
}

static void names_the_cause(void **state)
{
    struct pps_papi_file file = {0};
    struct pps_error error;

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(bad_files); i++) {
        assert_int_equal(load(&file, bad_files[i].text, &error), -1);
        assert_false(error.fatal);
        if (!strstr(error.text, bad_files[i].cause))
            fail_msg("\"%s\" lacks \"%s\"", error.text, bad_files[i].cause);
        assert_int_equal(load(&file, WHOLE, &error), 0);
    }
    pps_papi_file_free(&file);
}

static void takes_whole_reals_and_ids_with_gaps(void **state)
{
    struct pps_papi_file file = {0};
    struct pps_error error;

    (void)state;
    assert_int_equal(
        load(&file, REGIONS(CALL("10", "9", TIME ",'E':1.5e15") "," CALL("9", "-1", TIME)), &error),
        0);
    assert_int_equal(file.calls.items[1].id, 10);
    assert_int_equal(file.calls.items[1].parent, 0);
    assert_int_equal(pps_papi_call_value(&file, &file.calls.items[1], PPS_PAPI_TIMERS)->number,
                     1500000000000000);
    pps_papi_file_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(claims_only_papi_names),
        cmocka_unit_test(reads_integers_of_every_length),
        cmocka_unit_test(names_the_cause),
        cmocka_unit_test(takes_whole_reals_and_ids_with_gaps),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
