/* HPCToolkit's measurement directory: a log for each process, a profile for each thread. */
#ifndef PPS_READERS_HPCTOOLKIT_READER_H
#define PPS_READERS_HPCTOOLKIT_READER_H

#include "readers/reader.h"

/* It also claims a .hpcrun file whose name pps_hpctoolkit_name_parse refuses, to report it. */
extern const struct pps_reader pps_hpctoolkit_reader;

#endif
