#include "base/array.h"
#include "input/fetcher.h"
#include "unit.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILES = 300, LIST = 10 * FILES, MISSING = 7 };

static char folder[] = "fetcher-XXXXXX";
static char names[FILES][8];

/* Some are empty, and some lie on either side of the size of a thread's buffer. */
static size_t size_of(size_t file)
{
    return file % 10 == 3 ? 65460 + file / 10 : file % 50 == 1 ? 300000 : file % 50 * 20;
}

static const char *path_of(size_t file)
{
    static char path[64];

    snprintf(path, sizeof path, "%s/%zu", folder, file);
    return path;
}

static int write_files(void **state)
{
    (void)state;
    assert_non_null(mkdtemp(folder));
    for (size_t file = 0; file < FILES; file++) {
        FILE *stream = fopen(path_of(file), "w");

        snprintf(names[file], sizeof names[file], "%zu", file);
        assert_non_null(stream);
        for (size_t i = 0; i < size_of(file); i++)
            fputc((int)((file + i) % 100 + 1), stream);
        fclose(stream);
    }
    return unlink(path_of(MISSING));
}

static int remove_files(void **state)
{
    (void)state;
    for (size_t file = 0; file < FILES; file++)
        unlink(path_of(file));
    return rmdir(folder);
}

/* The pause makes the list look like a slow file system once a thread has started. */
static struct pps_fetch_order describe(const void *slow, size_t index)
{
    if (slow)
        usleep(200);
    return (struct pps_fetch_order){folder, names[index % FILES], NULL,
                                    index % 7 == 0 ? PPS_FETCH_SIZE : PPS_FETCH_CONTENT};
}

static void check_file(struct pps_fetcher *fetcher, size_t index)
{
    size_t file = index % FILES;
    struct pps_input input = {0};
    struct pps_error error;
    size_t wrong = 0;

    assert_int_equal(pps_fetcher_get(fetcher, index, LIST, &input, &error),
                     file == MISSING ? -1 : 0);
    if (file == MISSING) {
        assert_non_null(strstr(error.text, "No such file"));
        return;
    }
    assert_int_equal(input.size, size_of(file));
    for (size_t i = 0; index % 7 != 0 && i < input.size + PPS_INPUT_PADDING; i++)
        wrong += (size_t)input.data[i] != (i < input.size ? (file + i) % 100 + 1 : 0);
    assert_int_equal(wrong, 0);
}

static void test_any_order_gives_each_file_whole(void **state)
{
    static const unsigned opens[] = {1, 2, 32};
    int lowest_free = dup(0);

    (void)state;
    close(lowest_free);
    for (size_t i = 0; i < 2 * PPS_COUNT(opens); i++) {
        struct pps_fetcher *fetcher = pps_fetcher_create(
            (struct pps_fetch_limits){opens[i / 2], true}, describe, i % 2 ? folder : NULL);

        for (size_t step = 1, index = 0; step < 600; step++) {
            check_file(fetcher, index);
            if (step % 211 == 0)
                pps_fetcher_pause(fetcher);
            index = step % 150 == 0 ? step * 37 % (LIST / 2) : index + 1 + (step % 13 == 0);
        }
        pps_fetcher_destroy(fetcher);
    }
    assert_int_equal(dup(0), lowest_free);
}

static atomic_uint threads_seen;

static struct pps_fetch_order count_threads(const void *slow, size_t index)
{
    static _Thread_local bool seen;

    threads_seen += !seen;
    seen = true;
    return describe(slow, index);
}

static void test_threads_on_spare_processors_do_not_hide_slow_opens(void **state)
{
    enum { CALLER_AND_SPARE_THREADS = 4 };
    struct pps_fetcher *fetcher =
        pps_fetcher_create((struct pps_fetch_limits){32, true}, count_threads, folder);

    (void)state;
    for (size_t index = 0; index < LIST && threads_seen <= CALLER_AND_SPARE_THREADS; index++)
        check_file(fetcher, index);
    pps_fetcher_destroy(fetcher);
    assert_in_range(threads_seen, CALLER_AND_SPARE_THREADS + 1, 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_order_gives_each_file_whole),
        cmocka_unit_test(test_threads_on_spare_processors_do_not_hide_slow_opens),
    };

    return cmocka_run_group_tests(tests, write_files, remove_files);
}
