#include "base/array.h"
#include "base/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void reals_are_spelled_as_python_spells_them(void **state)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0.0"},
                 {-3, "-3.0"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {1e-4, "0.0001"},
                 {1e-5, "1e-05"},
                 {1e15, "1000000000000000.0"},
                 {1e16, "1e+16"},
                 {123.456, "123.456"},
                 {5e-324, "5e-324"},
                 {1.7976931348623157e308, "1.7976931348623157e+308"}};

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        struct pps_buffer out = {0};

        pps_decimal_real(&out, cases[i].value);
        assert_string_equal(pps_buffer_string(&out), cases[i].text);
        pps_buffer_free(&out);
    }
}

static void any_real_reads_back(void **state)
{
    struct pps_buffer out = {0};
    uint64_t bits = 1;

    (void)state;
    for (int i = 0; i < 20000; i++) {
        double value;

        bits = bits * 6364136223846793005U + 1442695040888963407U;
        memcpy(&value, &bits, sizeof value);
        if (!isfinite(value))
            continue;
        out.size = 0;
        pps_decimal_real(&out, value);
        assert_true(strtod(pps_buffer_string(&out), NULL) == value);
    }
    pps_buffer_free(&out);
}

static void integers_go_beyond_64_bits(void **state)
{
    struct pps_buffer out = {0};

    (void)state;
    pps_decimal_integer(&out, 0);
    pps_decimal_integer(&out, -((pps_int128)1 << 64));
    assert_string_equal(pps_buffer_string(&out), "0-18446744073709551616");
    pps_buffer_free(&out);
}

static void only_digits_within_the_limit_parse(void **state)
{
    static const char *const bad[] = {"", "-1", "+1", " 1", "1x", "101", "18446744073709551617"};
    uint64_t value = 0;

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(bad); i++)
        assert_false(pps_decimal_parse(bad[i], strlen(bad[i]), 100, &value));
    assert_true(pps_decimal_parse("0100x", 4, 100, &value));
    assert_int_equal(value, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_are_spelled_as_python_spells_them),
        cmocka_unit_test(any_real_reads_back),
        cmocka_unit_test(integers_go_beyond_64_bits),
        cmocka_unit_test(only_digits_within_the_limit_parse),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
