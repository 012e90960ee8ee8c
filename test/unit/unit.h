/* CMocka with the headers it needs first, seeded random numbers, and exact comparisons. */
#ifndef PPS_TEST_UNIT_H
#define PPS_TEST_UNIT_H

#include "model/value.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Initialisers of a struct pps_number. */
/* clang-format off */
#define INTEGER(value) {PPS_INTEGER, .integer = (value)}
#define REAL(value) {PPS_REAL, .real = (value)}
#define UNDEFINED {PPS_UNDEFINED, .integer = 0}
/* clang-format on */

/* Knuth's 64-bit congruential generator, with its weak low bits mixed. Any seed will do. */
static inline uint64_t random_bits(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return *seed ^ *seed >> 32;
}

static inline size_t random_below(uint64_t *seed, size_t limit)
{
    return limit > 1 ? random_bits(seed) % limit : 0;
}

/* The same type and the same bits. */
static inline void expect_number(const char *what, struct pps_number got, struct pps_number wanted)
{
    if (got.type != wanted.type || got.integer != wanted.integer)
        fail_msg("%s: %.17g (type %d, bits %llx), not %.17g (type %d, bits %llx)", what,
                 pps_number_value(got), got.type, (unsigned long long)got.integer,
                 pps_number_value(wanted), wanted.type, (unsigned long long)wanted.integer);
}

/* Within a share `tolerance` of what is wanted. CMocka's own comparison is of floats. */
static inline void expect_real(const char *what, double got, double wanted, double tolerance)
{
    if (!(fabs(got - wanted) <= tolerance * fabs(wanted)))
        fail_msg("%s: %.17g, not %.17g", what, got, wanted);
}

#endif
