/* Reaching files through their open folder, which spares the file system a look-up of its path.
 * Nothing here allocates. A failure is -1, with errno set. */
#ifndef PPS_INPUT_FOLDER_H
#define PPS_INPUT_FOLDER_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* The folder of the latest file. A zeroed one is ready. */
struct pps_folder {
    char path[PATH_MAX];
    unsigned visits;
    bool is_open;
    int descriptor;
};

/* A descriptor to read from. */
int pps_folder_open(struct pps_folder *folder, const char *path, const char *name);

/* Fails with ENODEV for what is not a regular file. */
int pps_folder_size(struct pps_folder *folder, const char *path, const char *name, size_t *size);

void pps_folder_leave(struct pps_folder *folder);

#endif
