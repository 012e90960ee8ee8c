/* PAPI's high-level output: a file for each rank, in the layout of PAPI 6 or of 7 and later. */
#ifndef PPS_READERS_PAPI_READER_H
#define PPS_READERS_PAPI_READER_H

#include "readers/reader.h"

extern const struct pps_reader pps_papi_reader;

/* The cause for a file of layout 6 where single calls are needed. */
#define PPS_PAPI_NO_SINGLE_CALLS                                                                   \
    "PAPI 6 recorded no single calls: summarise its directory with `parprofsum DIR`"

#endif
