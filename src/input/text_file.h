/* Small text files that are no profiles, such as filters and configurations. */
#ifndef PPS_INPUT_TEXT_FILE_H
#define PPS_INPUT_TEXT_FILE_H

#include "base/buffer.h"

/* Appends the text of a file, which may be empty, without its byte-order mark. The cause of a
 * failure does not name the file. */
int pps_text_file_read(const char *path, struct pps_buffer *text, struct pps_error *error);

#endif
