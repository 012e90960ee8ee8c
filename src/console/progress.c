#include "console/progress.h"

#include "base/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

/* In seconds. A run that ends before the first report has none. */
static const double first_on_terminal = 1, between_redraws = 0.2, first_in_log = 10;

static void report(void *context, uint64_t done, uint64_t total)
{
    struct pps_progress *progress = context;
    double now = pps_clock_seconds();
    double elapsed = now - progress->start;
    bool finished = done >= total;

    if (now < progress->next && !(finished && progress->shown))
        return;
    if (progress->on_terminal && finished)
        fputs("\r\033[K", stderr);
    else
        fprintf(stderr, "%sparprofsum: read %" PRIu64 " of %" PRIu64 " files (%.0f%%) in %.0f s%s",
                progress->on_terminal ? "\r" : "", done, total,
                finished ? 100 : floor(100 * (double)done / (double)total), elapsed,
                progress->on_terminal ? "\033[K" : "\n");
    progress->shown = !finished;
    /* Doubling the time so far keeps a day's log to a dozen lines or so. */
    progress->next = now + (progress->on_terminal ? between_redraws : fmax(elapsed, 1));
}

void pps_progress_attach(struct pps_progress *progress, enum pps_when when,
                         struct pps_options *options)
{
    *progress = (struct pps_progress){.on_terminal = pps_terminal_columns(STDERR_FILENO) > 0,
                                      .start = pps_clock_seconds()};
    progress->next = progress->start;
    if (when == PPS_AUTO)
        progress->next += progress->on_terminal ? first_on_terminal : first_in_log;
    options->progress = when == PPS_NEVER ? NULL : report;
    options->progress_context = progress;
}
