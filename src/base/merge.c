#include "base/merge.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

struct stretch {
    const char *next, *end;
};

/* A heap, with the stretch on top whose next item is the least. */
struct merger {
    PPS_ARRAY(struct stretch) heap;
    size_t item_size;
    int (*compare)(const void *, const void *);
};

static bool find_stretches(struct merger *m, const char *items, size_t count)
{
    const char *end = items + count * m->item_size;

    for (const char *at = items; at < end;) {
        struct stretch stretch = {.next = at};

        do
            at += m->item_size;
        while (at < end && m->compare(at - m->item_size, at) <= 0);
        stretch.end = at;
        if (!PPS_PUSH(m->heap, stretch))
            return false;
    }
    return true;
}

/* 0 if it has none. */
static size_t lesser_child(const struct merger *m, size_t parent)
{
    const struct stretch *heap = m->heap.items;
    size_t left = 2 * parent + 1;

    if (left >= m->heap.count)
        return 0;
    return left +
           (left + 1 < m->heap.count && m->compare(heap[left + 1].next, heap[left].next) < 0);
}

static void sink(struct merger *m, size_t at)
{
    struct stretch *heap = m->heap.items;
    struct stretch sinking = heap[at];

    for (size_t child;
         (child = lesser_child(m, at)) > 0 && m->compare(heap[child].next, sinking.next) < 0;
         at = child)
        heap[at] = heap[child];
    heap[at] = sinking;
}

static void merge(struct merger *m, char *out)
{
    struct stretch *top = m->heap.items;

    for (size_t i = m->heap.count / 2; i-- > 0;)
        sink(m, i);
    while (m->heap.count > 0) {
        size_t rival = lesser_child(m, 0);
        const char *first = top->next;

        do
            top->next += m->item_size;
        while (top->next < top->end && (rival == 0 || m->compare(top->next, top[rival].next) <= 0));
        out = mempcpy(out, first, (size_t)(top->next - first));
        if (top->next == top->end)
            *top = top[--m->heap.count];
        sink(m, 0);
    }
}

void pps_merge_sort(void *items, size_t count, size_t item_size,
                    int (*compare)(const void *, const void *))
{
    struct merger m = {.item_size = item_size, .compare = compare};
    bool found = count < 2 || find_stretches(&m, items, count);

    if (!found || m.heap.count > 1) {
        char *merged = found ? malloc(count * item_size) : NULL;

        if (merged) {
            merge(&m, merged);
            memcpy(items, merged, count * item_size);
        } else {
            qsort(items, count, item_size, compare);
        }
        free(merged);
    }
    free(m.heap.items);
}
