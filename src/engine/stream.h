/* For results that are a record for each file, not statistics: all ranks turn files into records,
 * and rank 0 takes them one by one, so that no rank holds more than a few. */
#ifndef PPS_ENGINE_STREAM_H
#define PPS_ENGINE_STREAM_H

#include "engine/team.h"
#include "input/file.h"
#include "model/options.h"
#include "model/problem.h"

/* Borrowed while it is consumed. */
struct pps_record {
    const char *path;
    /* The name of its run. */
    const char *run;
    struct pps_location label;
    const char *data;
    size_t size;
};

/* When either function fails, the file becomes a problem, unless the error is fatal. */
struct pps_stream {
    /* On any rank: appends the file's record to the buffer, whose failure the engine checks. */
    int (*render)(void *context, struct pps_input *input, struct pps_buffer *record,
                  struct pps_error *error);
    /* On rank 0, in order of run, label and name. */
    int (*consume)(void *context, const struct pps_record *record, struct pps_error *error);
    void *context;
};

/* Collective. Streams the files that pps_engine_summarise would read, and adds rank 0's problems to
 * the list. Fails if no record was consumed. */
int pps_engine_stream(const struct pps_team *team, const char *const *paths, size_t path_count,
                      const struct pps_options *options, const struct pps_stream *stream,
                      pps_problems *problems, struct pps_error *error);

#endif
