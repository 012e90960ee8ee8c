/* Preloaded, this makes the fault that FAULT names happen at a fixed call, so that no test races.
 * Faults of input strike the file or folder whose name is FAULT_NAME. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int faulty_openat(int folder, const char *path, int flags, mode_t mode) __asm__("openat64");
DIR *faulty_opendir(const char *path) __asm__("opendir");
ssize_t faulty_read(int descriptor, void *bytes, size_t size) __asm__("read");
int faulty_fflush(FILE *stream) __asm__("fflush");
int faulty_rename(const char *from, const char *to) __asm__("rename");

/* Declares `next`, the function that this library hides. */
#define FIND_NEXT(function, name)                                                                  \
    __typeof__(function) *next;                                                                    \
    void *address = dlsym(RTLD_NEXT, name);                                                        \
    memcpy((void *)&next, (const void *)&address, sizeof address)

static bool is_set_to(const char *variable, const char *text)
{
    const char *value = getenv(variable);

    return value && strcmp(value, text) == 0;
}

static bool strikes(const char *fault, const char *path)
{
    return is_set_to("FAULT", fault) && is_set_to("FAULT_NAME", basename(path));
}

static void find_path(int descriptor, char path[PATH_MAX])
{
    char link[64];

    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);

    ssize_t length = readlink(link, path, PATH_MAX - 1);

    path[length < 0 ? 0 : length] = '\0';
}

/* Moves the content of the file "rest" to the end of `path`. */
static void grow(const char *path)
{
    FILE *rest = fopen("rest", "r");

    if (!rest)
        return;

    FILE *file = fopen(path, "a");

    if (!file)
        abort();
    for (int byte = getc(rest); byte != EOF; byte = getc(rest))
        putc(byte, file);
    fclose(file);
    fclose(rest);
    unlink("rest");
}

__attribute__((constructor)) static void close_pipe(void)
{
    int ends[2];

    if (is_set_to("FAULT", "closed-pipe") && pipe(ends) == 0) {
        dup2(ends[1], STDOUT_FILENO);
        close(ends[0]);
        close(ends[1]);
    }
}

/* The pipe's other end stays open and is never read. */
static void fill_standard_error(void)
{
    int ends[2];

    if (pipe2(ends, O_NONBLOCK) < 0)
        abort();
    while (write(ends[1], "full", strlen("full")) > 0)
        continue;
    if (fcntl(ends[1], F_SETFL, 0) < 0 || dup2(ends[1], STDERR_FILENO) < 0)
        abort();
}

static void terminate(void)
{
    if (is_set_to("FAULT_STDERR", "full"))
        fill_standard_error();
    raise(SIGTERM);
}

int faulty_openat(int folder, const char *path, int flags, mode_t mode)
{
    FIND_NEXT(faulty_openat, "openat64");

    if (strikes("vanish", path))
        unlinkat(folder, path, 0);
    if (strikes("terminate-reading", path))
        terminate();
    if (strikes("deny", path)) {
        errno = EACCES;
        return -1;
    }
    return next(folder, path, flags, mode);
}

DIR *faulty_opendir(const char *path)
{
    FIND_NEXT(faulty_opendir, "opendir");

    if (strikes("deny", path)) {
        errno = EACCES;
        return NULL;
    }
    return next(path);
}

ssize_t faulty_read(int descriptor, void *bytes, size_t size)
{
    FIND_NEXT(faulty_read, "read");
    char path[PATH_MAX];

    find_path(descriptor, path);
    if (strikes("stale", path)) {
        errno = ESTALE;
        return -1;
    }

    ssize_t got = next(descriptor, bytes, size);

    if (strikes(got > 0 ? "grow" : "grow-late", path))
        grow(path);
    return got;
}

int faulty_fflush(FILE *stream)
{
    FIND_NEXT(faulty_fflush, "fflush");
    char path[PATH_MAX] = "";

    if (stream)
        find_path(fileno(stream), path);
    if (is_set_to("FAULT", "full") && strstr(path, "/.parprofsum-")) {
        int full = open("/dev/full", O_WRONLY);

        if (full < 0 || dup2(full, fileno(stream)) < 0)
            abort();
        close(full);
    }
    return next(stream);
}

int faulty_rename(const char *from, const char *to)
{
    FIND_NEXT(faulty_rename, "rename");

    if (is_set_to("FAULT", "terminate-writing") && strstr(from, ".parprofsum-"))
        terminate();
    return next(from, to);
}
