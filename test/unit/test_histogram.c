#include "unit.h"

#include "stats/histogram.h"

enum { BINS = 4, SAMPLES = 3 };

static void edges_and_extreme_ranges(void **state)
{
    static const struct {
        struct pps_number values[SAMPLES];
        uint64_t counts[BINS];
    } cases[] = {
        /* 49 times the double nearest to 1/49 is below 1. */
        {{INTEGER(0), INTEGER(49), INTEGER(196)}, {1, 1, 0, 1}},
        {{INTEGER(INT64_MIN), INTEGER(0), INTEGER(INT64_MAX)}, {1, 0, 1, 1}},
        {{INTEGER(INT64_MAX - 4), INTEGER(INT64_MAX - 3), INTEGER(INT64_MAX)}, {1, 1, 0, 1}},
        {{REAL(-1.5e308), REAL(0), REAL(1.5e308)}, {1, 0, 1, 1}},
        {{REAL(0), REAL(0), REAL(0x1p-1074)}, {2, 0, 0, 1}},
    };

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        const struct pps_number *values = cases[i].values;
        const struct pps_statistics statistics = {.min = values[0], .max = values[SAMPLES - 1]};
        struct pps_samples samples = {0};
        uint64_t counts[BINS] = {0};

        for (uint32_t place = 0; place < SAMPLES; place++)
            assert_true(pps_samples_add(&samples, values[place], place));
        assert_true(pps_series_varies(&statistics));
        pps_histogram_add(counts, BINS, &samples, &statistics);
        assert_memory_equal(counts, cases[i].counts, sizeof counts);
        pps_samples_free(&samples);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(edges_and_extreme_ranges)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
