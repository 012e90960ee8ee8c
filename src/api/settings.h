/* Options by name: the one place where the command and the library check their values. */
#ifndef PPS_API_SETTINGS_H
#define PPS_API_SETTINGS_H

#include "base/error.h"
#include "model/options.h"

/* Sets the option of that long name, without its dashes. A flag's value is NULL. The value is
 * copied, and a failure changes nothing. */
int pps_settings_apply(struct pps_options *options, const char *name, const char *value,
                       struct pps_error *error);

/* Frees what pps_settings_apply copied. */
void pps_settings_free(struct pps_options *options);

#endif
