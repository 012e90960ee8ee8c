/* The types of a report's values. */
#ifndef PPS_CUBE_DTYPE_H
#define PPS_CUBE_DTYPE_H

#include "model/samples.h"

struct pps_cube_dtype {
    enum pps_cube_class {
        /* Its values cannot be read: SCALE_FUNC, or a name that is not known. */
        PPS_CUBE_OPAQUE,
        PPS_CUBE_SIGNED,
        PPS_CUBE_UNSIGNED,
        PPS_CUBE_DOUBLE,
        /* Doubles that combine by min or max, not by adding. */
        PPS_CUBE_MIN,
        PPS_CUBE_MAX,
        /* These have several parts, and decode to a double: the sum, the quotient, the real part,
         * the sum of all, and the sum of the bins. */
        PPS_CUBE_TAU_ATOMIC,
        PPS_CUBE_RATE,
        PPS_CUBE_COMPLEX,
        PPS_CUBE_NDOUBLES,
        PPS_CUBE_HISTOGRAM,
    } class;
    /* Bytes in a value. */
    uint32_t width;
};

struct pps_cube_dtype pps_cube_dtype_named(const char *name);

static inline bool pps_cube_dtype_is_integer(struct pps_cube_dtype dtype)
{
    return dtype.class == PPS_CUBE_SIGNED || dtype.class == PPS_CUBE_UNSIGNED;
}

/* Turns stored values from the other byte order into this machine's, in place. */
void pps_cube_dtype_swap(struct pps_cube_dtype dtype, void *stored, size_t count);

/* Integers decode to integers, all else to reals, which need not be finite. A UINT64 of 2^63 or
 * more is a counter that ran backwards, and is 0, as in Cube. For a width of 8, `stored` may be
 * `values`. */
void pps_cube_dtype_decode(struct pps_cube_dtype dtype, const void *stored, size_t count,
                           union pps_sample *values);

#endif
