/* Preloaded, this fails allocation number FAULT_ALLOCATION, from 1, on rank FAULT_RANK. It counts
 * those of the program and of its parsing libraries, but not MPI's. With FAULT_COUNTS, each rank
 * leaves its count in that folder. It needs glibc. */
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");

void *faulty_malloc(size_t size) __asm__("malloc");
void *faulty_calloc(size_t count, size_t size) __asm__("calloc");
void *faulty_realloc(void *old, size_t size) __asm__("realloc");
char *faulty_strdup(const char *text) __asm__("strdup");
char *faulty_strndup(const char *text, size_t most) __asm__("strndup");
void *faulty_reallocarray(void *old, size_t count, size_t size) __asm__("reallocarray");
int faulty_asprintf(char **text, const char *format, ...) __asm__("asprintf")
    __attribute__((format(printf, 2, 3)));

/* Not libarchive, which crashes or exits at some of its own. */
static const char *const libraries[] = {"/libcsv.", "/libexpat.", "/libjansson.", "/libz."};

enum { LIBRARIES = sizeof libraries / sizeof *libraries };

/* The libraries', then the program's. */
static struct {
    uintptr_t start, end;
} code[LIBRARIES + 1];
static long rank, doomed;
static atomic_long made;

static long number(const char *variable)
{
    const char *value = getenv(variable);

    return value ? strtol(value, NULL, 10) : 0;
}

static int find_code(struct dl_phdr_info *object, size_t size, void *context)
{
    size_t place = 0;

    (void)size;
    (void)context;
    while (place < LIBRARIES && !strstr(object->dlpi_name, libraries[place]))
        place++;
    /* The first object is the program. */
    if (code[place].end)
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == PT_LOAD && (object->dlpi_phdr[i].p_flags & PF_X)) {
            code[place].start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
            code[place].end = code[place].start + object->dlpi_phdr[i].p_memsz;
        }
    }
    return 0;
}

__attribute__((constructor)) static void start(void)
{
    rank = number(getenv("PMI_RANK") ? "PMI_RANK" : "PMIX_RANK");
    doomed = rank == number("FAULT_RANK") ? number("FAULT_ALLOCATION") : 0;
    dl_iterate_phdr(find_code, NULL);
}

__attribute__((destructor)) static void finish(void)
{
    const char *folder = getenv("FAULT_COUNTS");
    char path[PATH_MAX];

    if (!folder)
        return;
    snprintf(path, sizeof path, "%s/%ld", folder, rank);

    FILE *file = fopen(path, "w");

    if (file) {
        fprintf(file, "%ld\n", atomic_load(&made));
        fclose(file);
    }
}

static bool fails(const void *caller)
{
    bool counts = false;

    /* Before the program's first, a library works for MPI_Init. */
    for (size_t i = made > 0 ? 0 : LIBRARIES; i <= LIBRARIES; i++)
        counts |= (uintptr_t)caller >= code[i].start && (uintptr_t)caller < code[i].end;
    if (!counts || ++made != doomed)
        return false;
    errno = ENOMEM;
    return true;
}

void *faulty_malloc(size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : real_malloc(size);
}

void *faulty_calloc(size_t count, size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : real_calloc(count, size);
}

void *faulty_realloc(void *old, size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL : real_realloc(old, size);
}

void *faulty_reallocarray(void *old, size_t count, size_t size)
{
    if (fails(__builtin_return_address(0)) || __builtin_mul_overflow(count, size, &size))
        return NULL;
    return real_realloc(old, size);
}

static char *copy_text(const char *text, size_t length)
{
    char *copy = real_calloc(length + 1, 1);

    return copy ? memcpy(copy, text, length) : NULL;
}

char *faulty_strdup(const char *text)
{
    return fails(__builtin_return_address(0)) ? NULL : copy_text(text, strlen(text));
}

char *faulty_strndup(const char *text, size_t most)
{
    return fails(__builtin_return_address(0)) ? NULL : copy_text(text, strnlen(text, most));
}

int faulty_asprintf(char **text, const char *format, ...)
{
    va_list arguments;

    if (fails(__builtin_return_address(0)))
        return -1;
    va_start(arguments, format);

    int length = vasprintf(text, format, arguments);

    va_end(arguments);
    return length;
}
