/* The timing files of LLNL's Comb: one for each rank, of any version. */
#ifndef PPS_READERS_COMB_READER_H
#define PPS_READERS_COMB_READER_H

#include "readers/reader.h"

extern const struct pps_reader pps_comb_reader;

#endif
