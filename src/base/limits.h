/* What parprofsum refuses. The manual states each of these in docs/limits.md. */
#ifndef PPS_BASE_LIMITS_H
#define PPS_BASE_LIMITS_H

#include <stdint.h>

/* Bytes in a file that is read whole. */
#define PPS_MAX_FILE_SIZE ((uint64_t)4 << 30)
/* Bytes in the name of a region or a metric. */
#define PPS_MAX_NAME 65535
/* Names in one call path. */
#define PPS_MAX_DEPTH 1000
/* Regions, and metrics, in one run. */
#define PPS_MAX_REGIONS 10000000
#define PPS_MAX_METRICS 10000
/* The highest rank or thread number. */
#define PPS_MAX_LABEL INT32_MAX
/* Timers in one test of Comb. */
#define PPS_MAX_COMB_TIMERS 100

/* A limit as a string literal, for messages. */
#define PPS_SPELL(limit) PPS_QUOTE(limit)
#define PPS_QUOTE(text) #text

#endif
