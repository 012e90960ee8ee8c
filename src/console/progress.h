/* Progress on standard error: one line that is redrawn on a terminal, a few lines in a log. */
#ifndef PPS_CONSOLE_PROGRESS_H
#define PPS_CONSOLE_PROGRESS_H

#include "console/terminal.h"
#include "model/options.h"

struct pps_progress {
    bool on_terminal, shown;
    /* Seconds on the monotonic clock. */
    double start, next;
};

/* Makes the options report to `progress`, which must outlive their use. */
void pps_progress_attach(struct pps_progress *progress, enum pps_when when,
                         struct pps_options *options);

#endif
