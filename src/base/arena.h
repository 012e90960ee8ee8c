/* Many small allocations that are freed together. */
#ifndef PPS_BASE_ARENA_H
#define PPS_BASE_ARENA_H

#include <stddef.h>

/* A zeroed arena is empty. */
struct pps_arena {
    struct pps_arena_block *block;
    size_t used, capacity;
};

/* Zeroed memory, aligned for pointers and doubles, that never moves. NULL when out of memory. */
void *pps_arena_allocate(struct pps_arena *arena, size_t size);

/* A copy of `length` bytes, as a string. NULL when out of memory. */
char *pps_arena_copy(struct pps_arena *arena, const char *text, size_t length);

void pps_arena_free(struct pps_arena *arena);

#endif
