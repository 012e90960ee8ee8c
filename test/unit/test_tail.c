#include "unit.h"

#include "base/array.h"
#include "stats/tail.h"

#include <math.h>

enum { MOST_VALUES = 1000, STRIDE = 7 };

/* Falls from about 1e58 through zero to about -1e58, in pairs of equal values. */
static double falling(size_t position)
{
    size_t pair = position / 2;

    return sinh((250 - (double)pair) * 0.54);
}

static void few_and_many_values_are_sorted(void **state)
{
    /* None is a multiple of the stride, which therefore shuffles. */
    static const size_t counts[] = {0, 1, 255, 256, 257, MOST_VALUES};
    double values[MOST_VALUES];

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(counts); i++) {
        for (size_t position = 0; position < counts[i]; position++)
            values[position * STRIDE % counts[i]] = falling(position);
        pps_sort_descending(values, counts[i]);
        for (size_t position = 0; position < counts[i]; position++)
            assert_true(values[position] == falling(position));
    }
}

static void the_last_bit_counts(void **state)
{
    double values[MOST_VALUES];

    (void)state;
    for (size_t i = 0; i < MOST_VALUES; i++)
        values[i * STRIDE % MOST_VALUES] = 2 - (double)i * 0x1p-52;
    pps_sort_descending(values, MOST_VALUES);
    for (size_t i = 0; i < MOST_VALUES; i++)
        assert_true(values[i] == 2 - (double)i * 0x1p-52);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_and_many_values_are_sorted),
        cmocka_unit_test(the_last_bit_counts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
