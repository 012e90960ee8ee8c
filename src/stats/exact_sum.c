#include "stats/exact_sum.h"

#include "base/vectorise.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    LIMB_BITS = 50,
    /* So many pieces of 50 bits add up within 63. */
    BLOCK = 4096,
    /* The bits of a 128-bit integer that leave room for its sign and a carry. */
    WIDE_BITS = 126,
};

int pps_exact_exponent(double bound)
{
    int exponent;

    frexp(bound, &exponent);
    /* 2^-exponent must be a double. */
    return exponent < -1000 ? -1000 : exponent;
}

static inline uint64_t bits_of(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Adding 6 to a term in [-1, 1] rounds it to a multiple of 2^-50, which then stands as an integer
 * in the low bits of the result. What was rounded off goes the same way, 50 bits further down. The
 * loop has no branch and adds only integers, so compilers vectorise it. */
PPS_VECTORISED static void add_block(struct pps_exact_sum *sum, const double *terms, size_t count,
                                     double scale)
{
    static const double anchors[3] = {0x6p0, 0x6p-50, 0x6p-100};
    uint64_t totals[3] = {0};

    for (size_t i = 0; i < count; i++) {
        double term = terms[i] * scale;
        double high = term + anchors[0];
        double rest = term - (high - anchors[0]);
        double middle = rest + anchors[1];
        double low = rest - (middle - anchors[1]) + anchors[2];

        totals[0] += bits_of(high);
        totals[1] += bits_of(middle);
        totals[2] += bits_of(low);
    }
    for (int limb = 0; limb < 3; limb++)
        sum->limbs[limb] += (int64_t)(totals[limb] - count * bits_of(anchors[limb]));
}

void pps_exact_add(struct pps_exact_sum *sum, const double *terms, size_t count, int exponent)
{
    double scale = ldexp(1, -exponent);

    for (size_t done = 0; done < count; done += BLOCK)
        add_block(sum, terms + done, count - done < BLOCK ? count - done : BLOCK, scale);
}

void pps_exact_merge(struct pps_exact_sum *sum, const struct pps_exact_sum *other)
{
    for (int limb = 0; limb < 3; limb++)
        sum->limbs[limb] += other->limbs[limb];
}

static int bit_length(pps_int128 magnitude)
{
    uint64_t high = (uint64_t)(magnitude >> 64);

    if (magnitude == 0)
        return 0;
    return high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)magnitude);
}

/* Rounds off the bits that a subnormal lacks, which converting and scaling would do in two steps.
 */
static pps_int128 round_if_subnormal(pps_int128 magnitude, int exponent)
{
    int spare = DBL_MIN_EXP - DBL_MANT_DIG - exponent;

    if (spare <= 0 || spare > WIDE_BITS || bit_length(magnitude) - spare > DBL_MANT_DIG)
        return magnitude;

    pps_int128 half = (pps_int128)1 << (spare - 1);

    return (magnitude + half - 1 + (magnitude >> spare & 1)) >> spare << spare;
}

/* magnitude / divisor * 2^exponent. `inexact` says that bits were dropped below the magnitude. */
static double round_quotient(pps_int128 magnitude, bool inexact, uint64_t divisor, int exponent)
{
    int shift = WIDE_BITS - bit_length(magnitude);
    pps_int128 dividend = magnitude << shift;
    pps_int128 quotient = dividend / divisor;

    /* A set lowest bit keeps an inexact quotient from passing for a tie. */
    quotient |= inexact || quotient * divisor != dividend;
    return ldexp((double)round_if_subnormal(quotient, exponent - shift), exponent - shift);
}

/* Brings the two lower limbs into [0, 2^50). */
static void carry(struct pps_exact_sum *sum)
{
    for (int limb = 2; limb > 0; limb--) {
        sum->limbs[limb - 1] += sum->limbs[limb] >> LIMB_BITS;
        sum->limbs[limb] &= ((pps_int128)1 << LIMB_BITS) - 1;
    }
}

double pps_exact_divide(const struct pps_exact_sum *sum, int exponent, uint64_t divisor)
{
    struct pps_exact_sum magnitude = *sum;

    carry(&magnitude);

    bool negative = magnitude.limbs[0] < 0;

    for (int limb = 0; negative && limb < 3; limb++)
        magnitude.limbs[limb] = -magnitude.limbs[limb];
    carry(&magnitude);

    pps_int128 low = magnitude.limbs[1] << LIMB_BITS | magnitude.limbs[2];
    int excess = bit_length(magnitude.limbs[0]) + 2 * LIMB_BITS - WIDE_BITS;
    int dropped = excess > 0 ? excess : 0;
    double value = round_quotient(magnitude.limbs[0] << (2 * LIMB_BITS - dropped) | low >> dropped,
                                  low >> dropped << dropped != low, divisor,
                                  exponent - 3 * LIMB_BITS + dropped);

    return negative ? -value : value;
}

double pps_exact_quotient(pps_int128 dividend, uint64_t divisor)
{
    double value = round_quotient(dividend < 0 ? -dividend : dividend, false, divisor, 0);

    return dividend < 0 ? -value : value;
}
