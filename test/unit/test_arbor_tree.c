/* A rank's Arbor profile: what is read, what is refused, and that the scanner agrees with Jansson.
 */
#include "readers/arbor/tree.h"
#include "unit.h"

#include <stdio.h>
#include <string.h>

#define PROFILE(root) "{\"communicators\": 4, \"rank\": 3, \"regions\": " root "}"

static struct pps_arbor_tree tree, parsed;
static struct pps_buffer content;
static struct pps_error error;

static int clear(void **state)
{
    (void)state;
    pps_arbor_tree_free(&tree);
    pps_arbor_tree_free(&parsed);
    pps_buffer_free(&content);
    return 0;
}

static struct pps_input padded_content(void)
{
    size_t size = content.size;

    pps_buffer_repeat(&content, '\0', PPS_INPUT_PADDING);
    content.size = size;
    return (struct pps_input){.data = content.data, .size = size};
}

static int load(const char *text)
{
    content.size = 0;
    pps_buffer_text(&content, text);

    struct pps_input input = padded_content();

    return pps_arbor_load(&tree, &input, &error);
}

static void expect_node(const struct pps_arbor_node *got, struct pps_arbor_node wanted)
{
    assert_int_equal(got->name_length, wanted.name_length);
    assert_memory_equal(got->name, wanted.name, wanted.name_length);
    assert_int_equal(got->parent, wanted.parent);
    expect_number("time", got->time, wanted.time);
}

static void reads_nodes_depth_first(void **state)
{
    static const struct pps_arbor_node wanted[] = {
        {"total", 5, PPS_NONE, INTEGER(7)},
        {"a b", 3, 0, REAL(0.3)},
        {"c", 1, 1, REAL(2.9796e-05)},
        {"other", 5, 0, REAL(-0.125)},
    };

    (void)state;
    assert_int_equal(load(PROFILE("{\"name\": \"total\", \"regions\": [{\"name\": \"a b\", "
                                  "\"regions\": [{\"name\": \"c\", \"time\": 2.9796e-05}], "
                                  "\"time\": 0.3}, {\"name\": \"other\", \"time\": -0.125}], "
                                  "\"time\": 7}")),
                     0);
    assert_int_equal(tree.rank, 3);
    assert_int_equal(tree.job_size, 4);
    assert_int_equal(tree.nodes.count, PPS_COUNT(wanted));
    for (size_t i = 0; i < PPS_COUNT(wanted); i++)
        expect_node(&tree.nodes.items[i], wanted[i]);

    assert_int_equal(load("{\"regions\": {\"time\": 1.5, \"name\": \"\\u00e9\"}, \"rank\": 9}"), 0);
    assert_int_equal(tree.job_size, 0);
    assert_int_equal(tree.nodes.count, 1);
    expect_node(tree.nodes.items, (struct pps_arbor_node){"\xc3\xa9", 2, PPS_NONE, REAL(1.5)});
}

static void names_each_fault(void **state)
{
    static const char *const cases[][2] = {
        {"{\"rank\": 0}", "\"regions\" is missing"},
        {"{\"regions\": {}}", "\"rank\" is missing"},
        {"{\"rank\": -1, \"regions\": {}}", "\"rank\" is -1, which is not from 0 to 2147483647"},
        {"{\"communicators\": 2, \"rank\": 2, \"regions\": {\"name\": \"t\", \"time\": 1}}",
         "\"rank\" is 2, but \"communicators\" only 2"},
        {"{\"communicators\": 2,\n\"rank\":", "line 2: the file is cut short"},
        {PROFILE("[]"), "\"regions\" is not a region with a \"name\""},
        {PROFILE("{\"name\": \"t\", \"time\": null}"),
         "region t has a \"time\" that is not a number"},
        {PROFILE("{\"name\": \"t\", \"time\": 1, \"regions\": {}}"),
         "region t has \"regions\" that are not an array"},
        {PROFILE("{\"name\": \"t\", \"time\": 1, \"regions\": [3]}"),
         "region t has a child without a \"name\""},
        {PROFILE("{\"name\": \"t\", \"time\": 1, \"regions\": [{\"name\": \"u\"}]}"),
         "region t/u has no \"time\""},
    };

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        assert_int_equal(load(cases[i][0]), -1);
        assert_string_equal(error.text, cases[i][1]);
    }
}

/* Doubles are 1 apart from 2^52, and 2 apart from 2^53. A tie goes to the even one. */
static void rounds_to_the_nearest_double(void **state)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"4503599627370496.5", 0x1p52},
        {"4503599627370496.501", 0x1p52 + 1},
        {"4503599627370497.5", 0x1p52 + 2},
        {"4503599627370497.499", 0x1p52 + 1},
        {"9007199254740993.0", 0x1p53},
        {"9007199254740993.001", 0x1p53 + 2},
        {"0.000000000000000001", 1e-18},
        {"9.999999999999999999", 10},
        {"-0.0", -0.0},
    };
    char text[128];

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        snprintf(text, sizeof text, PROFILE("{\"name\": \"t\", \"time\": %s}"), cases[i].text);
        assert_int_equal(load(text), 0);
        expect_number(cases[i].text, tree.nodes.items[0].time, pps_number_real(cases[i].value));
    }
}

static void write_digits(uint64_t *seed, size_t most)
{
    for (size_t left = 1 + random_below(seed, most); left > 0; left--)
        pps_buffer_repeat(&content, (char)('0' + random_below(seed, 10)), 1);
}

static void write_time(uint64_t *seed)
{
    pps_buffer_format(&content, ",\n \"time\": %s%zu", random_below(seed, 8) ? "" : "-",
                      random_below(seed, random_below(seed, 2) ? 3 : 1000000));
    if (random_below(seed, 8)) {
        pps_buffer_text(&content, ".");
        write_digits(seed, 22);
    }
    if (!random_below(seed, 4))
        pps_buffer_format(&content, "e%+03d", (int)random_below(seed, 60) - 30);
}

static void write_node(uint64_t *seed, size_t depth)
{
    size_t children = depth < 3 ? random_below(seed, 3) : 0;
    bool time_first = random_below(seed, 2);

    pps_buffer_format(&content, "{\r\n%*s\"name\": \"r-%zu\"", (int)random_below(seed, 12), "",
                      random_below(seed, 100));
    if (time_first)
        write_time(seed);
    for (size_t i = 0; i < children; i++) {
        pps_buffer_text(&content, i == 0 ? ",\t\"regions\": [" : ",");
        write_node(seed, depth + 1);
    }
    pps_buffer_text(&content, children > 0 ? " ]" : "");
    if (!time_first)
        write_time(seed);
    pps_buffer_text(&content, "}");
}

static void write_profile(uint64_t *seed)
{
    content.size = 0;
    pps_buffer_format(&content, "{\"communicators\": %zu, \"efficiency\": 98.5, \"rank\": %zu, ",
                      1 + random_below(seed, 5000), random_below(seed, 5000));
    pps_buffer_text(&content, "\"regions\": ");
    write_node(seed, 0);
    pps_buffer_format(&content, ", \"threads\": 2%s, \"wall time\": 1.5}\n",
                      random_below(seed, 2) ? ", \"throughput\": 12" : "");
}

/* Returns whether the scanner took the content. */
static bool scan_and_compare(void)
{
    struct pps_input input = padded_content();

    if (!pps_arbor_scan(&tree, &input))
        return false;
    if (pps_arbor_parse(&parsed, &input, &error) < 0)
        fail_msg("%s, in %s", error.text, input.data);
    assert_int_equal(tree.rank, parsed.rank);
    assert_int_equal(tree.job_size, parsed.job_size);
    assert_int_equal(tree.nodes.count, parsed.nodes.count);
    for (size_t i = 0; i < tree.nodes.count; i++)
        expect_node(&tree.nodes.items[i], parsed.nodes.items[i]);
    return true;
}

static void scanner_agrees_with_jansson(void **state)
{
    static const char damage[] = "0019-+.eEx\"\\,:{}[] \n\x7f\xff";
    uint64_t seed = 1;
    size_t taken = 0, declined = 0;

    (void)state;
    for (int round = 0; round < 20000; round++) {
        write_profile(&seed);
        assert_true(scan_and_compare());
        if (random_below(&seed, 10))
            content.data[random_below(&seed, content.size)] =
                damage[random_below(&seed, sizeof damage)];
        else
            content.size = random_below(&seed, content.size);
        *(scan_and_compare() ? &taken : &declined) += 1;
    }
    assert_true(taken > 1000 && declined > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_nodes_depth_first),
        cmocka_unit_test(names_each_fault),
        cmocka_unit_test(rounds_to_the_nearest_double),
        cmocka_unit_test(scanner_agrees_with_jansson),
    };

    return cmocka_run_group_tests(tests, NULL, clear);
}
