/* PAPI's files, whole and through a window that is cut in their middle. */
#include "fuzz.h"

#include "input/window.h"
#include "readers/papi/load.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME "rank_000001.json"

/* Appends each thread's id and calls. */
static void describe(void *text, const struct pps_papi_file *file)
{
    for (size_t i = 0; i < file->threads.count; i++) {
        const struct pps_papi_thread *thread = &file->threads.items[i];

        if (!thread->continued)
            PPS_PACK(text, thread->id);
        for (uint32_t k = 0; k < thread->call_count; k++) {
            const struct pps_papi_call *call = &file->calls.items[thread->first_call + k];

            pps_buffer_add(text, call->name, call->name_length);
            PPS_PACK(text, call->parent);
            for (uint32_t value = 0; value < call->value_count; value++)
                PPS_PACK(text, file->values.items[call->first_value + value].number);
        }
    }
}

static bool describe_parts(struct fuzz_bytes bytes, struct pps_buffer *text)
{
    struct pps_buffer content = {0};
    struct pps_window window = {.descriptor = pps_file_open(AT_FDCWD, fuzz_as_file(bytes)),
                                .content = &content};
    struct pps_error error;

    fuzz_require(pps_file_read_up_to(window.descriptor, bytes.size / 2, &content, &error) == 0,
                 "a readable file");

    struct pps_input input = {
        .path = NAME, .data = content.data, .size = content.size, .window = &window};
    struct pps_papi_file file = {0};
    int taken =
        pps_papi_load_parts(&file, &input, &(struct pps_papi_taker){describe, text}, &error);

    pps_papi_file_free(&file);
    close(window.descriptor);
    pps_buffer_free(&content);
    return taken > 0;
}

static void require_same_whole(struct fuzz_bytes bytes, const struct pps_buffer *parts)
{
    struct pps_input input = fuzz_as_input(NAME, bytes);
    char *copy = input.data;
    struct pps_papi_file file = {0};
    struct pps_buffer whole = {0};
    struct pps_error error;

    fuzz_require(pps_papi_load(&file, &input, &error) == 0, "what loads in parts to load whole");
    describe(&whole, &file);
    fuzz_require(whole.size == parts->size &&
                     memcmp(pps_buffer_string(&whole), parts->data, whole.size) == 0,
                 "a window to change nothing");
    pps_papi_file_free(&file);
    pps_buffer_free(&whole);
    free(copy);
}

bool fuzz_papi(struct fuzz_bytes bytes)
{
    struct pps_buffer parts = {0};

    /* A window holds more than a byte-order mark. */
    if (bytes.size >= 8 && describe_parts(bytes, &parts))
        require_same_whole(bytes, &parts);
    pps_buffer_free(&parts);
    return fuzz_read("papi", NAME, bytes);
}
