/* A metric's index, and the table of a compressed data member. */
#ifndef PPS_CUBE_INDEX_H
#define PPS_CUBE_INDEX_H

#include "cube/report.h"

#define PPS_CUBE_INDEX_MARK "CUBEX.INDEX"
#define PPS_CUBE_DATA_MARK "CUBEX.DATA"
#define PPS_CUBE_COMPRESSED_MARK "ZCUBEX.DATA"

enum { PPS_CUBE_SPARSE = 1, PPS_CUBE_DENSE = 3 };

/* The name of a metric's member with that suffix, "index" or "data". */
void pps_cube_member_name(const struct pps_cube_metric *metric, const char *suffix,
                          char name[PPS_TAR_NAME + 1]);

/* Fills in report->rows[metric]. `cnodes` are by position in an INCLUSIVE metric's index. */
int pps_cube_index_read(struct pps_cube_report *report, uint32_t metric, const uint32_t *cnodes,
                        struct pps_error *error);

#endif
