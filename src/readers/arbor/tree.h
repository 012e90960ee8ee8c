/* One rank's profile, as its file has it. */
#ifndef PPS_READERS_ARBOR_TREE_H
#define PPS_READERS_ARBOR_TREE_H

#include "base/array.h"
#include "input/file.h"

#include <jansson.h>

struct pps_arbor_node {
    /* UTF-8, without a NUL in it or after it. */
    const char *name;
    size_t name_length;
    /* A position among the nodes, or PPS_NONE for the root. */
    uint32_t parent;
    /* Inclusive seconds: an integer if the file spells it as one. */
    struct pps_number time;
};

/* A zeroed tree is empty. It may be loaded again and again. */
struct pps_arbor_tree {
    uint32_t rank;
    /* 0 where the file does not say. */
    uint32_t job_size;
    /* Depth first, from the root. */
    PPS_ARRAY(struct pps_arbor_node) nodes;
    /* Holds the names, unless the input does. */
    json_t *document;
};

/* Replaces the tree's content. The input must outlive its use. */
int pps_arbor_load(struct pps_arbor_tree *tree, struct pps_input *input, struct pps_error *error);

void pps_arbor_tree_free(struct pps_arbor_tree *tree);

/* The two ways of pps_arbor_load to fill a tree from text. The first is quick, and returns false
 * for anything but a sound file with plain names and Arbor's keys. The second takes any JSON, and
 * says what is wrong with it. Where both succeed, they agree. */
bool pps_arbor_scan(struct pps_arbor_tree *tree, const struct pps_input *input);
int pps_arbor_parse(struct pps_arbor_tree *tree, const struct pps_input *input,
                    struct pps_error *error);

/* Reads a member of an object that must be an integer from `least` to PPS_MAX_LABEL. */
int pps_arbor_count(const json_t *object, const char *key, uint32_t least, uint32_t *count,
                    struct pps_error *error);

#endif
