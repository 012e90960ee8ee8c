/* The names of hpcrun's files: PROGRAM-RANK-THREAD-HOST-PID[-GENERATION].hpcrun, or .log. */
#ifndef PPS_READERS_HPCTOOLKIT_NAME_H
#define PPS_READERS_HPCTOOLKIT_NAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pps_hpctoolkit_name {
    /* The start of the parsed name, which is borrowed. It may hold dashes. */
    const char *program;
    uint32_t program_length;
    /* Both at most PPS_MAX_LABEL. A rank is not unique: see pps_hpctoolkit_process_compare. */
    uint32_t rank, thread;
    uint32_t pid;
    uint64_t host;
    /* 0 in the names from before October 2010, which have none. */
    uint32_t generation;
    /* A process's log, not a thread's profile. */
    bool is_log;
};

/* False if the base name is not that of a profile or a log. */
bool pps_hpctoolkit_name_parse(const char *name, struct pps_hpctoolkit_name *parsed);

/* Orders processes by program, rank, host, pid and generation: 0 for two files of one process. */
int pps_hpctoolkit_process_compare(const struct pps_hpctoolkit_name *a,
                                   const struct pps_hpctoolkit_name *b);

/* The first of those steps alone. */
int pps_hpctoolkit_program_compare(const struct pps_hpctoolkit_name *a,
                                   const struct pps_hpctoolkit_name *b);

#endif
