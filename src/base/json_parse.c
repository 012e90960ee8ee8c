#include "base/json_parse.h"

#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>

/* Of the parse under way, or NULL. Jansson gives its allocator no context. */
static _Thread_local jmp_buf *way_out;

static void *allocate(size_t size)
{
    void *memory = malloc(size);

    if (!memory && way_out)
        longjmp(*way_out, 1);
    return memory;
}

void pps_json_watch_allocations(void)
{
    json_set_alloc_funcs(allocate, free);
}

json_t *pps_json_parse(const char *text, size_t size, size_t flags, json_error_t *fault)
{
    jmp_buf here;

    if (setjmp(here) != 0) {
        way_out = NULL;
        fault->text[0] = '\0';
        return NULL;
    }
    way_out = &here;
    errno = 0;

    json_t *value = json_loadb(text, size, flags, fault);

    way_out = NULL;
    if (!value && errno == ENOMEM)
        fault->text[0] = '\0';
    return value;
}
