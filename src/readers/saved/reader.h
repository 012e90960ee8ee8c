/* A JSON summary that parprofsum wrote, as input. */
#ifndef PPS_READERS_SAVED_READER_H
#define PPS_READERS_SAVED_READER_H

#include "readers/reader.h"

extern const struct pps_reader pps_saved_reader;

#endif
