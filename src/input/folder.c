#include "input/folder.h"

#include "input/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* For fewer files than this, opening the folder costs more than it saves. */
enum { VISITS_BEFORE_OPENING = 4 };

void pps_folder_leave(struct pps_folder *folder)
{
    if (folder->is_open)
        close(folder->descriptor);
    folder->is_open = false;
    folder->visits = 0;
}

/* Sets *base, and returns the file's name relative to it, perhaps in `whole`; NULL on failure. */
static const char *locate(struct pps_folder *folder, const char *path, const char *name,
                          char whole[PATH_MAX], int *base)
{
    if (strcmp(path, folder->path) != 0) {
        pps_folder_leave(folder);
        snprintf(folder->path, PATH_MAX, "%s", path);
    }
    if (!folder->is_open && ++folder->visits == VISITS_BEFORE_OPENING) {
        folder->descriptor = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
        folder->is_open = folder->descriptor >= 0;
    }
    *base = folder->is_open ? folder->descriptor : AT_FDCWD;
    /* The same limit either way, so that no result depends on the order of reading. */
    if (strlen(path) + 1 + strlen(name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    if (folder->is_open)
        return name;
    memcpy(stpcpy(stpcpy(whole, path), "/"), name, strlen(name) + 1);
    return whole;
}

int pps_folder_open(struct pps_folder *folder, const char *path, const char *name)
{
    char whole[PATH_MAX];
    int base;
    const char *relative = locate(folder, path, name, whole, &base);

    return relative ? pps_file_open(base, relative) : -1;
}

int pps_folder_size(struct pps_folder *folder, const char *path, const char *name, size_t *size)
{
    char whole[PATH_MAX];
    struct stat status;
    int base;
    const char *relative = locate(folder, path, name, whole, &base);

    if (!relative || fstatat(base, relative, &status, 0) < 0)
        return -1;
    *size = (size_t)status.st_size;
    errno = ENODEV;
    return S_ISREG(status.st_mode) ? 0 : -1;
}
