#include "input/text_file.h"

#include "input/file.h"

int pps_text_file_read(const char *path, struct pps_buffer *text, struct pps_error *error)
{
    struct pps_buffer content = {0};
    int status = pps_file_read(path, &content, error);
    struct pps_input input = {.data = content.data, .size = content.size};

    if (status == 0 && pps_input_as_text(&input, error) < 0 && input.size > 0)
        status = -1;
    if (status == 0)
        pps_buffer_add(text, input.data, input.size);
    pps_buffer_free(&content);
    return status < 0 ? -1 : pps_buffer_check(text, error);
}
