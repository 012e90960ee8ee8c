/* Preloaded, this delays each open of a profile on the rank SLOW_RANK, and notes
 * in the file "opens" which rank opened what. */
#include <linux/fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int noting_openat(int folder, const char *path, int flags, mode_t mode) __asm__("openat64");

int noting_openat(int folder, const char *path, int flags, mode_t mode)
{
    const char *rank = getenv(getenv("PMI_RANK") ? "PMI_RANK" : "OMPI_COMM_WORLD_RANK");
    const char *slow = getenv("SLOW_RANK");

    if (rank && slow && (strstr(path, ".json") || strstr(path, ".hpcrun"))) {
        int log = (int)syscall(SYS_openat, AT_FDCWD, "opens", O_WRONLY | O_CREAT | O_APPEND, 0600);

        dprintf(log, "%s %s\n", rank, basename(path));
        close(log);
        if (strcmp(rank, slow) == 0)
            nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
    return (int)syscall(SYS_openat, folder, path, flags, mode);
}
