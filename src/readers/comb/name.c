#include "readers/comb/name.h"

#include "base/decimal.h"
#include "base/limits.h"

#include <ctype.h>
#include <string.h>

enum { RUN_LENGTH = sizeof "Comb_NN" - 1 };

/* What follows "Comb_NN", or "" if the name starts otherwise. */
static const char *after_run_number(const char *name)
{
    bool numbered = strncmp(name, "Comb_", 5) == 0 && isdigit((unsigned char)name[5]) &&
                    isdigit((unsigned char)name[6]);

    return numbered ? name + RUN_LENGTH : "";
}

bool pps_comb_name_parse(const char *name, struct pps_comb_name *parsed)
{
    size_t length = strlen(name);
    size_t stem = length;
    uint64_t number;

    while (stem > 0 && isdigit((unsigned char)name[stem - 1]))
        stem--;
    if (stem < 2 || !pps_decimal_parse(name + stem, length - stem, PPS_MAX_LABEL, &number))
        return false;
    if (stem == RUN_LENGTH + 5 && strncmp(after_run_number(name), "_proc", 5) == 0)
        *parsed = (struct pps_comb_name){.run_length = RUN_LENGTH, .joint = "_", .firm = true};
    else if (name[stem - 1] == '.')
        *parsed = (struct pps_comb_name){
            .run_length = stem - 1, .joint = ".", .firm = strncmp(name, "sepout.", 7) == 0};
    else if (name[stem - 1] == '_') /* The underscore stays, so that a.0 and a_0 are two runs. */
        *parsed = (struct pps_comb_name){.run_length = stem, .joint = ""};
    else
        return false;
    parsed->number = (uint32_t)number;
    return true;
}

bool pps_comb_name_is_summary(const char *name)
{
    const char *rest = after_run_number(name);

    return strcmp(rest, "_summary") == 0 || strcmp(rest, "_summary.csv") == 0;
}
