/* What Arbor writes: a tree of times for each rank (until 2018), and one file of meters a job. */
#ifndef PPS_READERS_ARBOR_READER_H
#define PPS_READERS_ARBOR_READER_H

#include "readers/reader.h"

extern const struct pps_reader pps_arbor_reader;
extern const struct pps_reader pps_arbor_meters_reader;

#endif
