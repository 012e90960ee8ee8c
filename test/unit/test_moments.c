/* Extremes, sums, means and deviations, merged over simulated ranks as the engine merges them. */
#include "base/array.h"
#include "stats/moments.h"
#include "unit.h"

#include <float.h>

enum { MOST_RANKS = 7, MOST_SAMPLES = 10000 };

/* Deals the values to the ranks at random, and reduces them. */
static struct pps_statistics reduce(const struct pps_number *values, size_t count, size_t ranks,
                                    uint64_t *seed)
{
    static const struct pps_location locations[MOST_SAMPLES];
    struct pps_samples parts[MOST_RANKS] = {0};
    struct pps_statistics statistics = {.count = count};
    struct pps_extremes extremes = pps_extremes_of(&parts[0], locations, false);
    struct pps_exact_sum sum = {0};
    struct pps_exact_sum squares = {0};

    for (uint32_t i = 0; i < count; i++)
        assert_true(pps_samples_add(&parts[random_below(seed, ranks)], values[i], i));
    for (size_t rank = 0; rank < ranks; rank++) {
        struct pps_extremes part = pps_extremes_of(&parts[rank], locations, false);

        pps_extremes_merge(&extremes, &part);
    }
    pps_extremes_finish(&extremes, values->type == PPS_REAL, &statistics);
    for (size_t rank = 0; rank < ranks; rank++) {
        struct pps_exact_sum part = pps_sum_of(&parts[rank], &statistics);

        pps_exact_merge(&sum, &part);
    }
    pps_sum_finish(&sum, &statistics);
    for (size_t rank = 0; rank < ranks; rank++) {
        struct pps_exact_sum part = pps_squares_of(&parts[rank], &statistics);

        pps_exact_merge(&squares, &part);
        pps_samples_free(&parts[rank]);
    }
    pps_squares_finish(&squares, &statistics);
    return statistics;
}

#define TINY DBL_TRUE_MIN
#define ROOT_2 1.4142135623730951
#define ROOT_2_3RDS 0.816496580927726

/* clang-format off */
static const struct {
    const char *name;
    struct pps_number values[5], sum;
    double mean, stddev;
} cases[] = {
    {"one sample", {REAL(0.1)}, REAL(0.1), 0.1, 0},
    {"zeros", {REAL(0), REAL(0)}, REAL(0), 0, 0},
    {"equal reals", {REAL(0.1), REAL(0.1), REAL(0.1)}, REAL(3 * 0.1), 0.1, 0},
    {"negative", {INTEGER(-1), INTEGER(-2), INTEGER(-2)}, INTEGER(-5), -5.0 / 3, ROOT_2 / 3},
    {"cancellation", {REAL(0x1p90), REAL(1), REAL(-0x1p90)},
     REAL(1), 1.0 / 3, 0x1p90 * ROOT_2_3RDS},
    {"all cancels", {REAL(-0.3), REAL(0.3)}, REAL(0), 0, 0.3},
    {"a tie rounds to even", {REAL(1), REAL(0x1p-53)}, REAL(1), 0.5, 0.5},
    {"just above a tie", {REAL(-1), REAL(-0x1p-53), REAL(-0x1p-140), REAL(0)},
     REAL(-1 - 0x1p-52), -0.25 - 0x1p-54, 0.4330127018922193},
    {"a partial sum overflows", {REAL(DBL_MAX), REAL(DBL_MAX), REAL(-DBL_MAX)},
     REAL(DBL_MAX), DBL_MAX / 3, DBL_MAX / 3 * 2 * ROOT_2},
    {"the sum overflows", {REAL(DBL_MAX), REAL(DBL_MAX)}, UNDEFINED, DBL_MAX, 0},
    {"the widest spread", {REAL(DBL_MAX), REAL(-DBL_MAX)}, REAL(0), 0, DBL_MAX},
    {"squares underflow", {REAL(0x1p-700), REAL(0x3p-700)}, REAL(0x4p-700), 0x2p-700, 0x1p-700},
    {"subnormal", {REAL(TINY), REAL(5 * TINY)}, REAL(6 * TINY), 3 * TINY, 2 * TINY},
    {"a subnormal tie", {REAL(TINY), REAL(TINY), REAL(TINY), REAL(7 * TINY)},
     REAL(10 * TINY), 2 * TINY, 3 * TINY},
    {"a subnormal mean is rounded once",
     {REAL(0x1p-1023 + TINY), REAL(0x1p-1023 + TINY), REAL(0x1p-1023 + 2 * TINY)},
     REAL(0x3p-1023 + 4 * TINY), 0x1p-1023 + TINY, 0},
    {"reals far from 0", {REAL(1e15 + 1), REAL(1e15 + 2), REAL(1e15 + 2)},
     REAL(3e15 + 5), 1e15 + 1.625, ROOT_2 / 3},
    {"neighbouring reals", {REAL(1), REAL(1 + 0x1p-52)}, REAL(2), 1, 0x1p-53},
    {"63 bits stay exact", {INTEGER(INT64_MAX - 1), INTEGER(1)},
     INTEGER(INT64_MAX), 0x1p62, 0x1p62},
    {"beyond 63 bits", {INTEGER(INT64_MAX), INTEGER(INT64_MAX - 1), INTEGER(INT64_MAX - 2)},
     REAL(0x3p63), 0x1p63, ROOT_2_3RDS},
    {"below 63 bits", {INTEGER(INT64_MIN), INTEGER(INT64_MIN + 1)}, REAL(-0x1p64), -0x1p63, 0.5},
    {"both ends", {INTEGER(INT64_MAX), INTEGER(INT64_MIN)}, INTEGER(-1), -0.5, 0x1p63},
};
/* clang-format on */

static void hard_cases_give_the_values_worked_out_by_hand(void **state)
{
    uint64_t seed = 1;

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        size_t count = 0;

        while (cases[i].values[count].type != PPS_UNDEFINED)
            count++;
        for (size_t ranks = 1; ranks <= MOST_RANKS; ranks++) {
            struct pps_statistics got = reduce(cases[i].values, count, ranks, &seed);

            expect_number(cases[i].name, got.sum, cases[i].sum);
            expect_real(cases[i].name, got.mean, cases[i].mean, 0);
            expect_real(cases[i].name, got.stddev, cases[i].stddev, 4 * DBL_EPSILON);
        }
    }
}

static void order_and_split_change_no_bit(void **state)
{
    static struct pps_number values[MOST_SAMPLES];

    (void)state;
    for (uint64_t trial = 0; trial < 100; trial++) {
        uint64_t seed = trial;
        size_t count = 1 + random_below(&seed, trial % 4 ? 50 : MOST_SAMPLES);
        size_t exponents = 1 + random_below(&seed, trial % 2 ? 100 : 2000);

        for (size_t i = 0; i < count; i++) {
            double mantissa = (double)(int64_t)random_bits(&seed);

            values[i] =
                pps_number_real(ldexp(mantissa, (int)random_below(&seed, exponents) - 1080));
        }

        struct pps_statistics alone = reduce(values, count, 1, &seed);

        for (size_t i = 1; i < count; i++) {
            size_t other = random_below(&seed, i + 1);
            struct pps_number value = values[i];

            values[i] = values[other];
            values[other] = value;
        }

        struct pps_statistics split = reduce(values, count, 1 + trial % MOST_RANKS, &seed);

        expect_number("sum", split.sum, alone.sum);
        expect_real("mean", split.mean, alone.mean, 0);
        expect_real("stddev", split.stddev, alone.stddev, 0);
    }
}

/* Whole multiples of one power of two add up exactly in 128 bits. */
static void sums_of_reals_are_rounded_once(void **state)
{
    static struct pps_number values[MOST_SAMPLES];

    (void)state;
    for (uint64_t trial = 0; trial < 200; trial++) {
        uint64_t seed = trial;
        size_t count = 1 + random_below(&seed, trial % 4 ? 50 : MOST_SAMPLES);
        int exponent = (int)random_below(&seed, 1900) - 1000;
        pps_int128 sum = 0;

        for (size_t i = 0; i < count; i++) {
            pps_int128 term = (int64_t)random_bits(&seed) / 2048;

            term *= (pps_int128)1 << random_below(&seed, 45);
            sum += term;
            values[i] = pps_number_real(ldexp((double)term, exponent));
        }
        expect_number("sum", reduce(values, count, 1 + trial % MOST_RANKS, &seed).sum,
                      pps_number_real(ldexp((double)sum, exponent)));
    }
}

/* n^2 variance = n sum(d^2) - sum(d)^2, which is exact in integers whatever offset d is from. */
static void an_offset_does_not_change_the_deviation(void **state)
{
    static const struct pps_number offsets[] = {
        INTEGER(0), INTEGER(INT64_MIN), INTEGER(INT64_MAX - 1000000),
        REAL(1e9),  REAL(0x1p52),       REAL(-0x1p53)};
    static struct pps_number values[MOST_SAMPLES];

    (void)state;
    for (uint64_t trial = 0; trial < 300; trial++) {
        uint64_t seed = trial;
        struct pps_number offset = offsets[trial % PPS_COUNT(offsets)];
        size_t count = 1 + random_below(&seed, trial % 5 ? 50 : MOST_SAMPLES);
        size_t spread = (size_t)2 << random_below(&seed, 18);
        pps_int128 sum = 0;
        pps_int128 squares = 0;

        for (size_t i = 0; i < count; i++) {
            int64_t step = (int64_t)random_below(&seed, spread);

            sum += step;
            squares += (pps_int128)step * step;
            values[i] = offset.type == PPS_REAL ? pps_number_real(offset.real + (double)step)
                                                : pps_number_integer(offset.integer + step);
        }
        expect_real("stddev", reduce(values, count, 1 + trial % MOST_RANKS, &seed).stddev,
                    sqrt((double)(squares * count - sum * sum)) / (double)count, 4 * DBL_EPSILON);
    }
}

static void the_lowest_rank_then_thread_wins_a_tie(void **state)
{
    static const struct pps_location locations[] = {{0, 0}, {0, 9}, {1, 2}, {1, 3},
                                                    {2, 0}, {2, 1}, {7, 0}};
    static const int values[] = {-1, -2, 3, 3, -2, 3, -2};
    enum { COUNT = PPS_COUNT(values) };

    (void)state;
    /* Every split in two, of integers and of reals, met in ascending and in descending order. */
    for (unsigned trial = 0; trial < 4U << COUNT; trial++) {
        bool real = trial >> COUNT & 1;
        bool descending = trial >> COUNT & 2;
        struct pps_location met[COUNT];
        struct pps_samples parts[2] = {0};
        struct pps_statistics got = {0};

        for (uint32_t place = 0; place < COUNT; place++) {
            size_t i = descending ? COUNT - 1 - place : place;

            met[place] = locations[i];
            assert_true(pps_samples_add(
                &parts[trial >> i & 1],
                real ? pps_number_real(values[i]) : pps_number_integer(values[i]), place));
        }

        struct pps_extremes first = pps_extremes_of(&parts[0], met, descending);
        struct pps_extremes second = pps_extremes_of(&parts[1], met, descending);

        pps_extremes_merge(&first, &second);
        pps_extremes_finish(&first, real, &got);
        expect_real("min", pps_number_value(got.min), -2, 0);
        expect_real("max", pps_number_value(got.max), 3, 0);
        assert_true(got.min_at.rank == 0 && got.min_at.thread == 9);
        assert_true(got.max_at.rank == 1 && got.max_at.thread == 2);
        pps_samples_free(&parts[0]);
        pps_samples_free(&parts[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_cases_give_the_values_worked_out_by_hand),
        cmocka_unit_test(order_and_split_change_no_bit),
        cmocka_unit_test(sums_of_reals_are_rounded_once),
        cmocka_unit_test(an_offset_does_not_change_the_deviation),
        cmocka_unit_test(the_lowest_rank_then_thread_wins_a_tie),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
