/* The quick parser, for the shape in which PAPI writes: its keys in its order, one to a line, with
 * no blank after the colon. Indentation and line ends are free. PAPI escapes nothing, so in a file
 * of this shape a name is the bytes that stand there. */
#ifndef PPS_READERS_PAPI_SCANNER_H
#define PPS_READERS_PAPI_SCANNER_H

#include "input/window.h"
#include "readers/papi/file.h"

struct pps_papi_scan {
    enum {
        /* The file's first line is not PAPI's. */
        PPS_PAPI_OTHER_SHAPE,
        /* Something within the document is not as PAPI writes it. */
        PPS_PAPI_STOPPED,
        /* Something follows the document. */
        PPS_PAPI_MORE_TEXT,
        PPS_PAPI_TAKEN,
    } outcome;
    /* Where the scanner stopped. */
    const char *stop;
};

/* Fills the file, if it is taken. An input with a window needs a taker, to which the file is handed
 * over before each slide, and may be declined where it would be taken whole. Fails only when out of
 * memory. */
int pps_papi_scan(struct pps_papi_file *file, struct pps_input *input,
                  const struct pps_papi_taker *taker, struct pps_papi_scan *scan,
                  struct pps_error *error);

#endif
