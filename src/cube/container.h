/* The tar file around a report. Cube writes wrong checksums and stray blocks of zeros, which tar
 * libraries refuse or take for the end, so the headers are walked here. */
#ifndef PPS_CUBE_CONTAINER_H
#define PPS_CUBE_CONTAINER_H

#include "base/array.h"
#include "base/buffer.h"

enum { PPS_TAR_BLOCK = 512, PPS_TAR_NAME = 100 };

struct pps_cube_member {
    char name[PPS_TAR_NAME + 1];
    /* It lies wholly within the file. */
    uint64_t offset, size;
};

/* A zeroed one may be closed. No cause of a failure names the file. */
struct pps_cube_container {
    bool is_open;
    int descriptor;
    uint64_t size;
    /* By name. */
    PPS_ARRAY(struct pps_cube_member) members;
};

/* Close it even after a failure. */
int pps_cube_container_open(struct pps_cube_container *container, const char *path,
                            struct pps_error *error);
void pps_cube_container_close(struct pps_cube_container *container);

/* NULL if there is none of that name. */
const struct pps_cube_member *pps_cube_member(const struct pps_cube_container *container,
                                              const char *name);

/* Fails if the member is too short. */
int pps_cube_member_read(const struct pps_cube_container *container,
                         const struct pps_cube_member *member, uint64_t offset, void *bytes,
                         size_t size, struct pps_error *error);

/* Replaces the buffer's content with the whole member, unless that has more than `most` bytes. */
int pps_cube_member_load(const struct pps_cube_container *container,
                         const struct pps_cube_member *member, size_t most,
                         struct pps_buffer *content, struct pps_error *error);

#endif
