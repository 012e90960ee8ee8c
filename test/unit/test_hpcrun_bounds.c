/* Cut and damaged profiles in blocks of their exact size. The command reads into a larger buffer,
 * where a sanitizer would not see a read beyond the end. */
#include "model/store.h"
#include "readers/hpctoolkit/hpcrun.h"
#include "unit.h"

#include <stdlib.h>

static void put(struct pps_buffer *file, int size, uint64_t value)
{
    while (size-- > 0)
        pps_buffer_add(file, &(unsigned char){(unsigned char)(value >> 8 * size)}, 1);
}

static void put_text(struct pps_buffer *file, const char *text)
{
    put(file, 4, strlen(text));
    pps_buffer_text(file, text);
}

static void put_zeros(struct pps_buffer *file, int count)
{
    while (count-- > 0)
        put(file, 1, 0);
}

/* One raw integer metric, of period 3. */
static void put_metrics(struct pps_buffer *file)
{
    put(file, 4, 1);
    put_text(file, "cycles");
    put_text(file, "");
    put(file, 3, 0x010001);
    put_zeros(file, 13);
    put(file, 8, 3);
    put_zeros(file, 4 + 4 + 20);
}

static void put_modules(struct pps_buffer *file)
{
    put(file, 4, 1);
    put(file, 2, 1);
    put_text(file, "/bin/a");
    put_zeros(file, 8);
}

/* A count of 1, then node 2, in module 1. */
static void put_tree(struct pps_buffer *file)
{
    put(file, 8, 1);
    put(file, 4, 2);
    put(file, 4, 0);
    put(file, 2, 1);
    put(file, 8, 0);
}

static void write_version_2(struct pps_buffer *file)
{
    pps_buffer_text(file, "HPCRUN-profile____02.00b");
    put_zeros(file, 4);
    pps_buffer_text(file, "EPOCH___");
    put_zeros(file, 24);
    put_metrics(file);
    put_modules(file);
    put_tree(file);
    put(file, 8, 7);
}

static void write_version_4(struct pps_buffer *file)
{
    size_t bounds[7] = {0};

    pps_buffer_text(file, "HPCRUN-profile____04.00b");
    bounds[1] = file->size;
    put_modules(file);
    bounds[2] = file->size;
    put_tree(file);
    put_zeros(file, 1);
    bounds[3] = file->size;
    put_metrics(file);
    bounds[4] = bounds[5] = file->size;
    put(file, 2, 0);
    put(file, 8, 1); /* values */
    put(file, 4, 1); /* nodes that have them */
    put(file, 8, 7);
    put(file, 2, 0);
    put(file, 4, 2);
    put(file, 8, 0);
    pps_buffer_text(file, "end!");
    put(file, 8, 1);
    bounds[6] = file->size;
    for (int i = 1; i <= 13; i++)
        put(file, 8, bounds[i / 2]);
    pps_buffer_text(file, "HPCRUNsm");
}

/* The program's first sample, 0 if it has none, or -1 if the file is refused. */
static double total_of(struct pps_hpcrun *hpcrun, const char *bytes, size_t size)
{
    struct pps_input input = {.data = pps_array_zeroed(size, 1), .size = size};
    struct pps_sink *sink = pps_sink_create(&(struct pps_options){0});
    struct pps_store store = {0};
    struct pps_error error = {0};
    double total = -1;

    memcpy(input.data, bytes, size);
    pps_sink_begin(sink, &store);
    pps_sink_location(sink, input.label);
    if (pps_hpcrun_read(hpcrun, &input, (struct pps_span){"a", 1}, sink, &error) == 0 &&
        pps_sink_check(sink, &error) == 0 && pps_sink_commit(sink, 0, &error) == 0) {
        const struct pps_samples *first = store.samples.items;

        total = !first ? 0 : first->real ? first->values->real : (double)first->values->integer;
    }
    assert_false(error.fatal);
    pps_store_free(&store);
    pps_sink_destroy(sink);
    free(input.data);
    return total;
}

static void survives_damage(void (*write_file)(struct pps_buffer *file))
{
    static struct pps_hpcrun hpcrun;
    struct pps_buffer file = {0};
    uint64_t seed = 1;
    char copy[512];

    write_file(&file);
    assert_true(file.size <= sizeof copy);
    for (size_t size = 0; size < file.size; size++)
        assert_true(total_of(&hpcrun, file.data, size) == -1);
    for (int round = 0; round < 5000; round++) {
        memcpy(copy, file.data, file.size);
        for (int i = 0; i <= round % 3; i++)
            copy[random_below(&seed, file.size)] = (char)random_below(&seed, round % 2 ? 256 : 4);
        total_of(&hpcrun, copy, file.size);
        /* Nothing of a damaged file stays behind for the next. */
        assert_true(total_of(&hpcrun, file.data, file.size) == 7 * 3);
    }
    pps_hpcrun_free(&hpcrun);
    memset(&hpcrun, 0, sizeof hpcrun);
    pps_buffer_free(&file);
}

static void epochs_survive_damage(void **state)
{
    (void)state;
    survives_damage(write_version_2);
}

static void sections_survive_damage(void **state)
{
    (void)state;
    survives_damage(write_version_4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(epochs_survive_damage),
        cmocka_unit_test(sections_survive_damage),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
