/* What `square` asks about an experiment's files. Nothing here is collective. */
#ifndef PPS_COMPAT_SQUARE_FACTS_H
#define PPS_COMPAT_SQUARE_FACTS_H

#include "base/error.h"

/* Links are followed. */
bool pps_square_is_file(const char *path);
bool pps_square_is_folder(const char *path);

/* Whether `product` is missing, or older than `source`. */
bool pps_square_is_stale(const char *product, const char *source);

/* These three name the file in the cause of a failure. */
int pps_square_holds_reports(const char *folder, bool *holds, struct pps_error *error);

/* Whether a scorep.cfg asks for hardware counters, or for any other source of metrics. */
int pps_square_has_counters(const char *config, bool *has, struct pps_error *error);

struct pps_square_traits {
    bool embeds_spec;
    /* Then a thread outside parallel regions need not be idle. */
    bool visits_pthreads;
};

int pps_square_traits_of(const char *report, struct pps_square_traits *traits,
                         struct pps_error *error);

#endif
