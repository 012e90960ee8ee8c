/* Series that share a list of places keep their own, wherever they part. */
#include "model/samples.h"
#include "unit.h"

enum { SERIES = 5, ROWS = 60 };

/* Each series lacks a sample of one row in `odds`, or of none for 0. A value is its own place. */
static void add_rows(struct pps_samples series[SERIES], size_t odds, uint64_t *seed)
{
    uint32_t place = 0;

    for (int row = 0; row < ROWS; row++) {
        const struct pps_samples *previous = NULL;

        place += random_below(seed, 4) > 0 ? 1 : (uint32_t)random_below(seed, 4);
        for (struct pps_samples *each = series; each < series + SERIES; each++) {
            if (odds > 0 && random_below(seed, odds) == 0)
                continue;
            assert_true(pps_samples_add_like(each, pps_number_integer(place), place, previous));
            previous = each;
        }
    }
}

static void every_sample_keeps_its_place(void **state)
{
    uint64_t seed = 1;

    (void)state;
    for (size_t trial = 0; trial < 2000; trial++) {
        struct pps_samples series[SERIES] = {0};

        add_rows(series, 2 + trial % 100, &seed);
        for (struct pps_samples *each = series; each < series + SERIES; each++) {
            for (size_t i = 0; i < each->count; i++)
                assert_int_equal(pps_samples_place(each, i), each->values[i].integer);
            pps_samples_free(each);
        }
    }
}

static void series_with_the_same_gaps_have_one_list(void **state)
{
    struct pps_samples series[SERIES] = {0};
    uint64_t seed = 2;

    (void)state;
    add_rows(series, 0, &seed);
    assert_non_null(series->places);
    assert_int_equal(series->places->users, SERIES);
    assert_int_equal(series->places->count, ROWS);
    for (size_t i = 0; i < SERIES; i++)
        pps_samples_free(&series[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_keeps_its_place),
        cmocka_unit_test(series_with_the_same_gaps_have_one_list),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
