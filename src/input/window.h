/* Reading a long file a stretch at a time, so that a scanner finds its bytes in the processor's
 * cache, and the whole text is never in memory. */
#ifndef PPS_INPUT_WINDOW_H
#define PPS_INPUT_WINDOW_H

#include "input/file.h"

struct pps_window {
    int descriptor;
    /* The bytes in view, padded, and how many of the file's came before them. */
    struct pps_buffer *content;
    uint64_t offset;
    /* The file ends with the bytes in view. */
    bool at_end;
    /* Called at each slide, unless it is NULL. */
    void (*on_slide)(void *context);
    void *context;
};

/* Whether the input's data reach to the end of its file. */
static inline bool pps_input_at_end(const struct pps_input *input)
{
    return !input->window || input->window->at_end;
}

/* Reads on until `most` bytes are in view or the file ends, and makes them the input's data. */
int pps_window_fill(struct pps_window *window, size_t most, struct pps_input *input,
                    struct pps_error *error);

/* Drops the input's bytes before `keep`, and reads on, so that the data start with those kept.
 * False if that fails, in which case pps_input_read_whole tells why. */
bool pps_input_slide(struct pps_input *input, const char *keep);

/* Reads the file again from its start, and leaves the input whole, without a window. */
int pps_input_read_whole(struct pps_input *input, struct pps_error *error);

#endif
