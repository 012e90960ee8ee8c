#include "readers/reader.h"

#include "readers/arbor/reader.h"
#include "readers/comb/reader.h"
#include "readers/cube/reader.h"
#include "readers/hpctoolkit/reader.h"
#include "readers/papi/reader.h"
#include "readers/saved/reader.h"
#include "readers/table/reader.h"

#include <string.h>

const struct pps_reader *const pps_readers[] = {
    &pps_papi_reader,       &pps_arbor_reader, &pps_arbor_meters_reader,
    &pps_hpctoolkit_reader, &pps_comb_reader,  &pps_cube_reader,
    &pps_saved_reader,      &pps_table_reader, NULL,
};

const struct pps_reader *pps_reader_named(const char *name)
{
    const struct pps_reader *const *reader = pps_readers;

    while (*reader && strcmp((*reader)->name, name) != 0)
        reader++;
    return *reader;
}
