/* Takes the text of an anchor through Expat, a piece at a time. */
#ifndef PPS_CUBE_ANCHOR_PARSER_H
#define PPS_CUBE_ANCHOR_PARSER_H

#include "cube/anchor.h"

struct pps_cube_anchor_parser;

/* It adds to the anchor in document order. NULL when out of memory. */
struct pps_cube_anchor_parser *pps_cube_anchor_parser_create(struct pps_cube_anchor *anchor);
/* Accepts NULL. */
void pps_cube_anchor_parser_destroy(struct pps_cube_anchor_parser *parser);

/* Takes the next piece of the text. The cause of a failure names the line. */
int pps_cube_anchor_parse(struct pps_cube_anchor_parser *parser, const char *text, size_t size,
                          bool last, struct pps_error *error);

#endif
