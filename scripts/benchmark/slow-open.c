/* Preloaded, makes each open of a rank's file take a millisecond more, as on a parallel file
 * system. Opens in different threads wait side by side, as they do there. */
#include <linux/fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Both parprofsum and the read floor open their input with openat, under one of its two names. */
__attribute__((visibility("default"))) int openat(int folder, const char *name, int flags, ...);
__attribute__((visibility("default"), alias("openat"))) int openat64(int folder, const char *name,
                                                                     int flags, ...);

int openat(int folder, const char *name, int flags, ...)
{
    va_list rest;

    va_start(rest, flags);

    int mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;

    va_end(rest);
    if (strstr(name, "rank_"))
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return (int)syscall(SYS_openat, folder, name, flags, mode);
}
