/* The limit on a run's regions, without the gigabytes that it takes to get there. */
#include "model/profile.h"
#include "unit.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { LIMIT = 10000000 };

static void the_last_region_is_taken_and_the_next_ends_the_job(void **state)
{
    const size_t size = LIMIT * sizeof(struct pps_region);
    struct pps_region *regions = mmap(NULL, size, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    struct pps_profile profile = {
        .regions = {.items = regions, .count = LIMIT - 1, .capacity = LIMIT}};
    struct pps_error error = {0};
    uint32_t id;

    (void)state;
    if (regions == MAP_FAILED)
        skip();
    assert_int_equal(pps_profile_add_region(&profile, PPS_NONE, "last", 4, &id, &error), 0);
    assert_int_equal(pps_profile_add_region(&profile, PPS_NONE, "last", 4, &id, &error), 0);
    assert_int_equal(id, LIMIT - 1);
    assert_int_equal(pps_profile_add_region(&profile, PPS_NONE, "next", 4, &id, &error), -1);
    assert_string_equal(error.text, "a run has more than 10000000 regions");
    assert_true(error.fatal);
    free(regions[LIMIT - 1].name);
    pps_index_free(&profile.region_index);
    munmap(regions, size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_region_is_taken_and_the_next_ends_the_job),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
