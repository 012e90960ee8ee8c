/* A sample as a signed integer that sorts as the sample does, be it an integer or a real. */
#ifndef PPS_STATS_KEY_H
#define PPS_STATS_KEY_H

#include "model/samples.h"

/* What pps_key needs to know of a series. */
static inline int64_t pps_key_mask(bool real)
{
    return real ? INT64_MAX : 0;
}

/* The bits of negative reals sort backwards, so they are flipped. This is its own inverse. */
static inline int64_t pps_key(int64_t bits, int64_t mask)
{
    return bits ^ (bits >> 63 & mask);
}

static inline struct pps_number pps_key_number(int64_t key, bool real)
{
    return (struct pps_number){real ? PPS_REAL : PPS_INTEGER,
                               .integer = pps_key(key, pps_key_mask(real))};
}

#endif
