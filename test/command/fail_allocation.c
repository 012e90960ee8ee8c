/* Preloaded, this fails allocation number FAULT_ALLOCATION, from 1, of those that the program makes
 * itself on rank FAULT_RANK, and leaves their count in the file "allocations". It needs glibc. */
#include <errno.h>
#include <link.h>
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

static uintptr_t code_start, code_end;
static long doomed;
static atomic_long made;

static long number(const char *variable)
{
    const char *value = getenv(variable);

    return value ? strtol(value, NULL, 10) : 0;
}

/* The first object is the program. */
static int find_code(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    (void)context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == PT_LOAD && (object->dlpi_phdr[i].p_flags & PF_X)) {
            code_start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
            code_end = code_start + object->dlpi_phdr[i].p_memsz;
        }
    }
    return 1;
}

__attribute__((constructor)) static void start(void)
{
    doomed = number("FAULT_ALLOCATION");
    if (number(getenv("PMI_RANK") ? "PMI_RANK" : "PMIX_RANK") == number("FAULT_RANK"))
        dl_iterate_phdr(find_code, NULL);
}

__attribute__((destructor)) static void finish(void)
{
    FILE *file = code_end ? fopen("allocations", "w") : NULL;

    if (file) {
        fprintf(file, "%ld\n", atomic_load(&made));
        fclose(file);
    }
}

static bool fails(const void *caller)
{
    if ((uintptr_t)caller < code_start || (uintptr_t)caller >= code_end || ++made != doomed)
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

char *faulty_strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = fails(__builtin_return_address(0)) ? NULL : real_malloc(size);

    return copy ? memcpy(copy, text, size) : NULL;
}
