/* Input that was left out, and why. */
#ifndef PPS_MODEL_PROBLEM_H
#define PPS_MODEL_PROBLEM_H

#include "base/array.h"
#include "base/error.h"

struct pps_problem {
    char *file;
    /* Starts with "line N: " where there is a line to name. */
    char *cause;
    /* The file may be no profile at all, and then there is no problem. */
    bool doubtful;
};

typedef PPS_ARRAY(struct pps_problem) pps_problems;

/* Copies both strings. `cause` may be the error's own text. */
int pps_problems_add(pps_problems *problems, const char *file, const char *cause,
                     struct pps_error *error);
void pps_problems_drop_doubtful(pps_problems *problems);
/* By file, then cause. */
void pps_problems_sort(pps_problems *problems);
void pps_problems_free(pps_problems *problems);

#endif
