/* CUBE4 reports, as Score-P and Scalasca write them. */
#ifndef PPS_READERS_CUBE_READER_H
#define PPS_READERS_CUBE_READER_H

#include "readers/reader.h"

extern const struct pps_reader pps_cube_reader;

#endif
