/* The text that hpcsummary prints. */
#ifndef PPS_COMPAT_HPCSUMMARY_REPORT_H
#define PPS_COMPAT_HPCSUMMARY_REPORT_H

#include "compat/hpcsummary_folder.h"

/* Zeroed, it is empty. The owner checks and frees the text. */
struct pps_hpcsummary_report {
    /* Also the sections of blocked, errant and trolled samples. */
    bool all;
    struct pps_buffer text;
    /* The sections for which some process has no value. */
    size_t warnings;
};

/* Adds the sections of the folder's counted processes, if there are any. */
int pps_hpcsummary_report_folder(struct pps_hpcsummary_report *report,
                                 const struct pps_hpcsummary_folder *folder,
                                 struct pps_error *error);

/* Adds the last lines, which count the warnings and these problems. */
void pps_hpcsummary_report_end(struct pps_hpcsummary_report *report, size_t problems);

#endif
