/* A CUBE4 report, open for reading. Rows are read on demand, so memory does not grow with them.
 * No cause of a failure names the file. */
#ifndef PPS_CUBE_REPORT_H
#define PPS_CUBE_REPORT_H

#include "cube/anchor.h"
#include "cube/dtype.h"

/* Where one metric's rows lie. */
struct pps_cube_rows {
    struct pps_cube_dtype dtype;
    bool swapped;
    /* NULL if it is zero everywhere, derived or opaque. */
    const struct pps_cube_member *data;
    /* By cnode: its row in the data, or PPS_NONE. */
    uint32_t *row_of_cnode;
    /* By row: where its compressed form lies in the data. NULL unless it is compressed. */
    struct pps_cube_extent {
        uint64_t offset, size;
    } * extents;
};

/* A zeroed one may be closed. */
struct pps_cube_report {
    struct pps_cube_container container;
    struct pps_cube_anchor anchor;
    /* By metric. */
    struct pps_cube_rows *rows;
    struct pps_buffer packed, stored;
    /* The compressed row that was unpacked last, and where it came from. */
    struct pps_buffer unpacked;
    const struct pps_cube_extent *unpacked_from;
};

/* Reads the definitions and the indexes, and checks them against the sizes of the data. After that
 * only a damaged compressed row, or the file system, can fail a read. Close the report even after a
 * failure. */
int pps_cube_report_open(struct pps_cube_report *report, const char *path, struct pps_error *error);
void pps_cube_report_close(struct pps_cube_report *report);

/* Whether a row is stored. One that is not reads as zeros. */
static inline bool pps_cube_has_row(const struct pps_cube_report *report, uint32_t metric,
                                    uint32_t cnode)
{
    return report->rows[metric].data && report->rows[metric].row_of_cnode[cnode] != PPS_NONE;
}

/* Reads the values of `count` locations from `first` on, as they are stored (inclusive or not, as
 * the metric's type says) but in this machine's byte order. Any part of a compressed row costs the
 * whole of it, unless that row was also the last one read. */
int pps_cube_read_stored(struct pps_cube_report *report, uint32_t metric, uint32_t cnode,
                         size_t first, size_t count, void *stored, struct pps_error *error);

/* The same, decoded by pps_cube_dtype_decode. */
int pps_cube_read(struct pps_cube_report *report, uint32_t metric, uint32_t cnode, size_t first,
                  size_t count, union pps_sample *values, struct pps_error *error);

/* The same, with integers turned into reals too. */
int pps_cube_read_reals(struct pps_cube_report *report, uint32_t metric, uint32_t cnode,
                        size_t first, size_t count, union pps_sample *values,
                        struct pps_error *error);

#endif
