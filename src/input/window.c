#include "input/window.h"

#include <string.h>
#include <unistd.h>

/* A stat is the costly call on Lustre, so a file's size is checked only once it is this long. */
enum { UNCHECKED_BYTES = 1 << 24 };

int pps_window_fill(struct pps_window *window, size_t most, struct pps_input *input,
                    struct pps_error *error)
{
    if (pps_file_read_up_to(window->descriptor, most, window->content, error) < 0)
        return -1;
    window->at_end = window->content->size < most;
    input->data = window->content->data;
    input->size = window->content->size;
    return 0;
}

bool pps_input_slide(struct pps_input *input, const char *keep)
{
    struct pps_window *window = input->window;
    struct pps_buffer *content = window->content;
    size_t dropped = (size_t)(keep - content->data);
    bool check = (window->offset + dropped) / UNCHECKED_BYTES > window->offset / UNCHECKED_BYTES;
    struct pps_error error;
    uint64_t size;

    if (window->on_slide)
        window->on_slide(window->context);
    window->offset += dropped;
    content->size -= dropped;
    memmove(content->data, keep, content->size);
    return (!check || pps_file_measure(window->descriptor, &size, &error) == 0) &&
           pps_window_fill(window, PPS_INPUT_START, input, &error) == 0;
}

int pps_input_read_whole(struct pps_input *input, struct pps_error *error)
{
    struct pps_window *window = input->window;
    uint64_t size;

    input->window = NULL;
    window->content->size = 0;
    if (pps_file_measure(window->descriptor, &size, error) < 0)
        return -1;
    if (lseek(window->descriptor, 0, SEEK_SET) < 0)
        return pps_file_failure("read", error);
    return pps_window_fill(window, SIZE_MAX, input, error);
}
