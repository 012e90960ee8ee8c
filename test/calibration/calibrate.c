/* Prints the table of detection and false-alarm rates in docs/findings.md. With --check, it runs
 * the small sizes only, and fails if a rate misses its aim. */
#include "trial.h"

#include "base/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Clean runs are cheap to judge and their rate is small, so there are more of them. */
enum { CLEAN_TRIALS_EACH = 4, LARGEST_CHECKED = 256 };

static const struct size {
    uint32_t ranks, trials;
} sizes[] = {{4, 1000}, {16, 1000}, {256, 300}, {4096, 100}, {100000, 20}};

static const struct column {
    enum fault fault;
    double factor;
} columns[] = {{NO_FAULT, 1},  {SLOW_RANK, 1.3}, {SLOW_RANK, 1.5}, {SLOW_RANK, 2},
               {SLOW_RANK, 3}, {SLOW_NODE, 1.3}, {SLOW_NODE, 1.5}};

static double measure(struct trial trial, uint32_t trials, uint64_t seed)
{
    uint32_t found = 0;

    for (uint32_t i = 0; i < trials; i++)
        found += run_trial(trial, &seed);
    return 100.0 * found / trials;
}

/* Returns whether the row meets the aims. */
static bool print_row(enum noise noise, struct size size)
{
    /* These two miss the aims at some sizes, as the manual says: they must get no worse. */
    double most_alarms = noise == STUDENT_1 ? 4 : 1;
    double least_found = noise == NORMAL_5 ? 85 : 95;
    bool met = true;

    printf("| %s | %u | %u |", noise_names[noise], size.ranks, size.trials);
    for (size_t i = 0; i < PPS_COUNT(columns); i++) {
        struct trial trial = {size.ranks, noise, columns[i].fault, columns[i].factor};
        bool clean = trial.fault == NO_FAULT;
        double rate = measure(trial, size.trials * (clean ? CLEAN_TRIALS_EACH : 1),
                              (uint64_t)size.ranks << 16 | (uint64_t)noise << 8 | i);

        printf(clean ? " %.2f |" : " %.1f |", rate);
        met &= clean ? rate <= most_alarms : trial.factor < 1.5 || rate >= least_found;
    }
    putchar('\n');
    fflush(stdout);
    return met;
}

int main(int argc, char **argv)
{
    bool check = argc > 1 && strcmp(argv[1], "--check") == 0;
    bool met = true;

    puts("| noise | ranks | runs | clean, flagged | rank 1.3 | rank 1.5 | rank 2 | rank 3 "
         "| node 1.3 | node 1.5 |\n| --- | --: | --: | --: | --: | --: | --: | --: | --: | --: |");
    for (enum noise noise = 0; noise < NOISES; noise++)
        for (size_t i = 0; i < PPS_COUNT(sizes); i++)
            if (!check || sizes[i].ranks <= LARGEST_CHECKED)
                met &= print_row(noise, sizes[i]);
    return met || !check ? EXIT_SUCCESS : EXIT_FAILURE;
}
