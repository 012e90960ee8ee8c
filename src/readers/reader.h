/* An input format. A reader turns bytes into samples and knows nothing of MPI, statistics or
 * output. A new format is one of these, and a line in readers/table.c. */
#ifndef PPS_READERS_READER_H
#define PPS_READERS_READER_H

#include "input/file.h"
#include "model/sink.h"

/* What a file's name tells. */
struct pps_name_facts {
    /* Rank PPS_NONE, the default: such files are numbered in name order, after the others. */
    struct pps_location label;
};

struct pps_reader {
    /* For --input-format and the summary. */
    const char *name;
    /* The files that it takes, in a few words, for the message when none is found. */
    const char *looks_for;

    /* Whether a file of this base name is a profile of the format. Fills in the facts if so. */
    bool (*claims)(const char *name, struct pps_name_facts *facts);
    /* Whether content is of the format. Asked only of a file that was named on the command line
     * and that no format claims. */
    bool (*recognises)(const struct pps_input *input);

    /* Memory that is reused from file to file, and from run to run. `create` returns NULL when out
     * of memory. Both are NULL if the reader needs none. */
    void *(*create)(void);
    void (*destroy)(void *state);

    /* Gives one file to the sink. The cause of a failure names the line, but not the file. */
    int (*read)(void *state, struct pps_input *input, struct pps_sink *sink,
                struct pps_error *error);
};

/* All readers, then NULL. */
extern const struct pps_reader *const pps_readers[];

/* NULL if there is none of that name. */
const struct pps_reader *pps_reader_named(const char *name);

#endif
