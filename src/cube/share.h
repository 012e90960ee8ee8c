/* One of `count` like shares of some work on a report. */
#ifndef PPS_CUBE_SHARE_H
#define PPS_CUBE_SHARE_H

#include <stddef.h>

struct pps_cube_share {
    size_t index, count;
};

/* Of `total` items, a share has those from its first up to its end. */
static inline size_t pps_cube_share_first(struct pps_cube_share share, size_t total)
{
    return total * share.index / share.count;
}

static inline size_t pps_cube_share_end(struct pps_cube_share share, size_t total)
{
    return total * (share.index + 1) / share.count;
}

#endif
