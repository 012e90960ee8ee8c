/* Where a run's locations ran, as far as its files tell. */
#ifndef PPS_MODEL_HOSTS_H
#define PPS_MODEL_HOSTS_H

#include "base/buffer.h"
#include "base/index.h"
#include "model/value.h"

struct pps_placement {
    struct pps_location location;
    /* A position among the names. */
    uint32_t host;
};

/* A zeroed one is empty. */
struct pps_hosts {
    /* Each once, in no given order. They are bytes from users' files. */
    pps_strings names;
    PPS_ARRAY(struct pps_placement) placements;
    struct pps_index index;
};

/* An empty name says nothing. False when out of memory. */
bool pps_hosts_add(struct pps_hosts *hosts, struct pps_location location, const char *name);

/* Orders the placements by location, once all are added. */
void pps_hosts_sort(struct pps_hosts *hosts);

/* Of sorted hosts: the location's, or NULL. Where files disagree, it is the first by name. */
const char *pps_hosts_find(const struct pps_hosts *hosts, struct pps_location location);

void pps_hosts_pack(const struct pps_hosts *hosts, struct pps_buffer *message);
/* Adds the packed placements, in their order. */
int pps_hosts_unpack(struct pps_hosts *hosts, const char **cursor, struct pps_error *error);

void pps_hosts_free(struct pps_hosts *hosts);

#endif
