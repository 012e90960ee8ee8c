/* The body of a version 4 profile: sections that a footer points to, with sparse values. */
#ifndef PPS_READERS_HPCTOOLKIT_SECTIONS_H
#define PPS_READERS_HPCTOOLKIT_SECTIONS_H

#include "readers/hpctoolkit/totals.h"

/* Memory for finding a node by its id, reused from file to file. The owner frees `items`. */
typedef PPS_ARRAY(uint32_t) pps_hpcrun_node_slots;

/* Sums the whole file's values into `totals`. */
int pps_hpcrun_sections_sum(const char *data, size_t size, pps_hpcrun_node_slots *slots,
                            struct pps_hpcrun_totals *totals, struct pps_error *error);

#endif
