/* Gives files to a target without libFuzzer, and prints "taken" or "refused" for each. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    struct pps_buffer content = {0};
    struct pps_error error;

    for (int i = 1; i < argc; i++) {
        fuzz_require(pps_file_read(argv[i], &content, &error) == 0, "a readable file");

        /* Without padding, as libFuzzer gives it. */
        char *exact = malloc(content.size ? content.size : 1);

        if (!exact)
            abort();
        memcpy(exact, content.data, content.size);
        puts(fuzz_run((struct fuzz_bytes){exact, content.size}) ? "taken" : "refused");
        free(exact);
    }
    pps_buffer_free(&content);
    return 0;
}
