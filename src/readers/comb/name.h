/* What the name of one of Comb's files tells. */
#ifndef PPS_READERS_COMB_NAME_H
#define PPS_READERS_COMB_NAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pps_comb_name {
    /* The number at its end, which as a rule is the rank. */
    uint32_t number;
    /* The bytes at its start that name the run. */
    size_t run_length;
    /* What stands between the run's name and "combined" in the name of the merged file. */
    const char *joint;
    /* Only Comb and its wrapper script give such names. */
    bool firm;
};

/* True for the base names Comb_NN_procRRRR, NAME.N and NAME_N. */
bool pps_comb_name_parse(const char *name, struct pps_comb_name *parsed);

/* Whether it is Comb_NN_summary or Comb_NN_summary.csv. */
bool pps_comb_name_is_summary(const char *name);

#endif
