/* PAPI's files, whole and through a window that is cut in their middle. */
#include "fuzz.h"

#include "input/window.h"
#include "readers/papi/load.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME "rank_000001.json"

/* Appends the cause of a failure, or the calls. */
static void describe_load(struct pps_input *input, struct pps_buffer *text)
{
    struct pps_papi_file file = {0};
    struct pps_error error;

    if (pps_papi_load(&file, input, &error) < 0) {
        pps_buffer_text(text, error.text);
        pps_papi_file_clear(&file);
    }
    for (size_t i = 0; i < file.calls.count; i++) {
        pps_buffer_add(text, file.calls.items[i].name, file.calls.items[i].name_length);
        PPS_PACK(text, file.calls.items[i].parent);
    }
    for (size_t i = 0; i < file.values.count; i++)
        PPS_PACK(text, file.values.items[i].number);
    pps_buffer_add(text, "", 1);
    pps_papi_file_free(&file);
}

static void describe_through_window(struct fuzz_bytes bytes, struct pps_buffer *text)
{
    struct pps_buffer content = {0};
    struct pps_window window = {.descriptor = pps_file_open(AT_FDCWD, fuzz_as_file(bytes)),
                                .content = &content};
    struct pps_error error;

    fuzz_require(pps_file_read_up_to(window.descriptor, bytes.size / 2, &content, &error) == 0,
                 "a readable file");

    struct pps_input input = {
        .path = NAME, .data = content.data, .size = content.size, .window = &window};

    describe_load(&input, text);
    close(window.descriptor);
    pps_buffer_free(&content);
}

bool fuzz_papi(struct fuzz_bytes bytes)
{
    /* A window holds more than a byte-order mark. */
    if (bytes.size >= 8) {
        struct pps_input input = fuzz_as_input(NAME, bytes);
        char *copy = input.data;
        struct pps_buffer whole = {0};
        struct pps_buffer slid = {0};

        describe_load(&input, &whole);
        describe_through_window(bytes, &slid);
        fuzz_require(whole.size == slid.size && memcmp(whole.data, slid.data, whole.size) == 0,
                     "a window to change nothing");
        pps_buffer_free(&whole);
        pps_buffer_free(&slid);
        free(copy);
    }
    return fuzz_read("papi", NAME, bytes);
}
