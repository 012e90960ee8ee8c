#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16 };

struct pps_arena_block {
    struct pps_arena_block *previous;
    uint64_t words[];
};

void *pps_arena_allocate(struct pps_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    if (!arena->block || size > arena->capacity - arena->used) {
        size_t capacity = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        struct pps_arena_block *block = calloc(1, sizeof *block + capacity);

        if (!block)
            return NULL;
        block->previous = arena->block;
        *arena = (struct pps_arena){block, 0, capacity};
    }
    arena->used += size;
    return (char *)arena->block->words + arena->used - size;
}

char *pps_arena_copy(struct pps_arena *arena, const char *text, size_t length)
{
    char *copy = pps_arena_allocate(arena, length + 1);

    return copy && length > 0 ? memcpy(copy, text, length) : copy;
}

void pps_arena_free(struct pps_arena *arena)
{
    while (arena->block) {
        struct pps_arena_block *previous = arena->block->previous;

        free(arena->block);
        arena->block = previous;
    }
    *arena = (struct pps_arena){0};
}
