/* Tables that a code's own timers write: CSV or JSON Lines. */
#ifndef PPS_READERS_TABLE_READER_H
#define PPS_READERS_TABLE_READER_H

#include "readers/reader.h"

extern const struct pps_reader pps_table_reader;

#endif
