#include "base/array.h"
#include "base/units.h"

#include <math.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void values_get_three_digits_and_a_unit(void **state)
{
    static const struct {
        double value;
        const char *unit, *text;
    } cases[] = {
        {0, "s", "0 s"},         {12e-9, "s", "12.0 ns"},    {0.0012345, "s", "1.23 ms"},
        {0.9994, "s", "999 ms"}, {0.9996, "s", "1.00 s"},    {9.996, "s", "10.0 s"},
        {99.96, "s", "100 s"},   {-0.5, "s", "-500 ms"},     {1230, "s", "20.5 min"},
        {36000, "s", "10.0 h"},  {2500, "us", "2.50 ms"},    {99999, "", "99999"},
        {100000, "", "100k"},    {999600, "", "1.00M"},      {2.5, "", "2.50"},
        {-7, "", "-7"},          {9.223e18, "", "9.22E"},    {1e30, "", "1.00e+12E"},
        {512, "B", "512 B"},     {1536, "bytes", "1.54 kB"}, {NAN, "s", "-"},
        {INFINITY, "", "-"},
    };

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        struct pps_label label = pps_units_value(cases[i].value, cases[i].unit);

        assert_string_equal(label.text, cases[i].text);
    }
}

static void plain_numbers_and_percentages(void **state)
{
    static const struct {
        double value;
        const char *plain, *percent;
    } cases[] = {{0, "0", "0%"},
                 {1, "1.00", "100%"},
                 {0.9996, "1.00", "100%"},
                 {0.1234, "0.123", "12.3%"},
                 {0.0005, "5.00e-04", "<0.1%"},
                 {1234, "1230", "123000%"},
                 {NAN, "-", "-"}};

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        struct pps_label plain = pps_units_plain(cases[i].value);
        struct pps_label percent = pps_units_percent(cases[i].value);

        assert_string_equal(plain.text, cases[i].plain);
        assert_string_equal(percent.text, cases[i].percent);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_get_three_digits_and_a_unit),
        cmocka_unit_test(plain_numbers_and_percentages),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
