#include "cube/report.h"

#include "cube/index.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

int pps_cube_report_open(struct pps_cube_report *report, const char *path, struct pps_error *error)
{
    const struct pps_cube_anchor *anchor = &report->anchor;

    *report = (struct pps_cube_report){0};
    if (pps_cube_container_open(&report->container, path, error) < 0 ||
        pps_cube_anchor_read(&report->anchor, &report->container, error) < 0)
        return -1;
    report->rows = pps_array_zeroed(anchor->metrics.count, sizeof *report->rows);

    uint32_t *cnodes = pps_array_zeroed(anchor->cnodes.count, sizeof *cnodes);
    int status = report->rows && cnodes ? 0 : pps_error_memory(error);

    for (uint32_t i = 0; status == 0 && i < anchor->cnodes.count; i++)
        cnodes[anchor->cnodes.items[i].inclusive_position] = i;
    for (uint32_t i = 0; status == 0 && i < anchor->metrics.count; i++)
        status = pps_cube_index_read(report, i, cnodes, error);
    free(cnodes);
    return status;
}

void pps_cube_report_close(struct pps_cube_report *report)
{
    for (size_t i = 0; report->rows && i < report->anchor.metrics.count; i++) {
        free(report->rows[i].row_of_cnode);
        free(report->rows[i].extents);
    }
    free(report->rows);
    pps_buffer_free(&report->packed);
    pps_buffer_free(&report->stored);
    pps_buffer_free(&report->unpacked);
    pps_cube_anchor_free(&report->anchor);
    pps_cube_container_close(&report->container);
    *report = (struct pps_cube_report){0};
}

static int unpack_row(struct pps_cube_report *report, const struct pps_cube_rows *rows,
                      uint32_t row, size_t row_size, struct pps_error *error)
{
    const struct pps_cube_extent *extent = &rows->extents[row];
    uLongf size = row_size;

    if (report->unpacked_from == extent)
        return 0;
    report->unpacked_from = NULL;
    report->packed.size = 0;
    if (!pps_buffer_room(&report->packed, extent->size) ||
        !pps_buffer_room(&report->unpacked, row_size))
        return pps_error_memory(error);
    if (pps_cube_member_read(&report->container, rows->data, extent->offset, report->packed.data,
                             extent->size, error) < 0)
        return -1;

    int result = uncompress((Bytef *)report->unpacked.data, &size, (Bytef *)report->packed.data,
                            extent->size);

    if (result == Z_MEM_ERROR)
        return pps_error_memory(error);
    if (result != Z_OK || size != row_size)
        return pps_error_set(error, "%s: row %u is damaged, or its compressed size is wrong",
                             rows->data->name, row);
    report->unpacked_from = extent;
    return 0;
}

int pps_cube_read_stored(struct pps_cube_report *report, uint32_t metric, uint32_t cnode,
                         size_t first, size_t count, void *stored, struct pps_error *error)
{
    const struct pps_cube_rows *rows = &report->rows[metric];
    size_t width = rows->dtype.width;
    size_t row_size = report->anchor.locations.count * width;

    if (!pps_cube_has_row(report, metric, cnode)) {
        memset(stored, 0, count * width);
        return 0;
    }

    uint32_t row = rows->row_of_cnode[cnode];

    if (rows->extents) {
        if (unpack_row(report, rows, row, row_size, error) < 0)
            return -1;
        memcpy(stored, report->unpacked.data + first * width, count * width);
    } else if (pps_cube_member_read(&report->container, rows->data,
                                    strlen(PPS_CUBE_DATA_MARK) + row * row_size + first * width,
                                    stored, count * width, error) < 0) {
        return -1;
    }
    if (rows->swapped)
        pps_cube_dtype_swap(rows->dtype, stored, count);
    return 0;
}

int pps_cube_read(struct pps_cube_report *report, uint32_t metric, uint32_t cnode, size_t first,
                  size_t count, union pps_sample *values, struct pps_error *error)
{
    struct pps_cube_dtype dtype = report->rows[metric].dtype;

    if (!pps_cube_has_row(report, metric, cnode)) {
        memset(values, 0, count * sizeof *values);
        return 0;
    }

    void *stored = dtype.width == sizeof *values
                       ? (void *)values
                       : pps_buffer_room(&report->stored, count * dtype.width);

    if (!stored)
        return pps_error_memory(error);
    if (pps_cube_read_stored(report, metric, cnode, first, count, stored, error) < 0)
        return -1;
    pps_cube_dtype_decode(dtype, stored, count, values);
    return 0;
}

int pps_cube_read_reals(struct pps_cube_report *report, uint32_t metric, uint32_t cnode,
                        size_t first, size_t count, union pps_sample *values,
                        struct pps_error *error)
{
    if (pps_cube_read(report, metric, cnode, first, count, values, error) < 0)
        return -1;
    for (size_t i = 0; pps_cube_dtype_is_integer(report->rows[metric].dtype) && i < count; i++)
        values[i] = (union pps_sample){.real = (double)values[i].integer};
    return 0;
}
