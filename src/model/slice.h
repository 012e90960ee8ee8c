/* All samples of one region, for runs that are too large to hold and so are read by region. */
#ifndef PPS_MODEL_SLICE_H
#define PPS_MODEL_SLICE_H

#include "model/samples.h"

/* What it points to is borrowed. Places are positions among the run's ascending locations. */
struct pps_slice {
    /* The places of those that entered the region, ascending; NULL if all did. */
    const uint32_t *places;
    size_t entered;
    /* On all of them together, or undefined. */
    struct pps_number calls;
    /* By metric: at most one sample a location, and none where the region lacks the metric. */
    const struct pps_samples *samples;
    /* NULL, or a sentence for the run's notes. */
    const char *note;
};

#endif
