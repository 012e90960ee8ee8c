/* Which of a directory's processes are the ranks of the job. */
#ifndef PPS_COMPAT_HPCSUMMARY_JOB_H
#define PPS_COMPAT_HPCSUMMARY_JOB_H

#include "compat/hpcsummary_folder.h"

/* Stops counting the programs that the job only started, or that started it: they bear the ranks of
 * a program with more ranks or, failing that, more samples. Where every rank is 0, nothing tells
 * them from the job. Adds a note for each such program, and one for gaps in the ranks. */
int pps_hpcsummary_find_job(struct pps_hpcsummary_folder *folder, pps_strings *notes,
                            struct pps_error *error);

#endif
