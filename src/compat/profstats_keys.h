/* The names that profstats gives to regions. */
#ifndef PPS_COMPAT_PROFSTATS_KEYS_H
#define PPS_COMPAT_PROFSTATS_KEYS_H

#include "model/profile.h"

struct pps_profstats_key {
    char *text;
    uint32_t region;
    /* The script would give another region the same key. So this one is the whole path, root and
     * all, with a backslash before each slash or backslash in a name. */
    bool in_full;
};

typedef PPS_ARRAY(struct pps_profstats_key) pps_profstats_keys;

/* Gives each region a key of its own, and lists them by code point. Always free the list. */
int pps_profstats_keys_make(const struct pps_profile *profile, pps_profstats_keys *keys,
                            struct pps_error *error);
void pps_profstats_keys_free(pps_profstats_keys *keys);

#endif
