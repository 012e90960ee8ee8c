#include "cube/cubepl/pattern.h"

#include "base/index.h"
#include "base/limits.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { ANSWERS = 256, STEPS_PER_SEARCH = 50 };

struct pps_cubepl_pattern {
    regex_t regex;
    const char *texts[ANSWERS];
    bool answers[ANSWERS];
    struct pps_cubepl_pattern *next;
};

/* The larger bound of the {m,n} that starts at *cursor, which moves to its end. At least 1. */
static size_t repetitions(const char **cursor)
{
    size_t most = 1, bound = 0;

    while ((isdigit((unsigned char)(*cursor)[1]) || (*cursor)[1] == ',') &&
           most <= PPS_MAX_CUBEPL_PATTERN) {
        char next = *++*cursor;

        bound = next == ',' ? 0 : bound * 10 + (size_t)(next - '0');
        most = bound > most ? bound : most;
    }
    *cursor += (*cursor)[1] == '}';
    return most;
}

/* regcomp writes out what is repeated, so that a short pattern can take gigabytes, and a search
 * with back-references can take for ever. */
static int check_cost(const char *source, struct pps_error *error)
{
    size_t starts[PPS_MAX_CUBEPL_NESTING], depth = 0, size = 0, last = 0;

    for (const char *cursor = source; *cursor; cursor++) {
        if (*cursor == '\\' && isdigit((unsigned char)cursor[1]))
            return pps_error_set(error, "a regular expression may have no back-reference");
        if (*cursor == '{' || *cursor == '+') {
            size_t added = last * (*cursor == '+' ? 1 : repetitions(&cursor) - 1);

            size += added;
            last += added;
        } else if (*cursor == '(') {
            if (depth == PPS_MAX_CUBEPL_NESTING)
                return pps_error_set(error, "nested deeper than %d", PPS_MAX_CUBEPL_NESTING);
            starts[depth++] = size++;
        } else if (*cursor == ')' && depth > 0) {
            last = ++size - starts[--depth];
        } else {
            last = *cursor == '*' || *cursor == '?' ? last + 1 : 1;
            cursor += *cursor == '\\' && cursor[1];
            size++;
        }
        if (size > PPS_MAX_CUBEPL_PATTERN)
            return pps_error_set(error,
                                 "a regular expression, with its repetitions written out, "
                                 "is longer than %d bytes",
                                 PPS_MAX_CUBEPL_PATTERN);
    }
    return 0;
}

int pps_cubepl_pattern_add(struct pps_cubepl_pattern **list, const char *source,
                           struct pps_error *error)
{
    if (check_cost(source, error) < 0)
        return -1;

    struct pps_cubepl_pattern *pattern = calloc(1, sizeof *pattern);

    if (!pattern)
        return pps_error_memory(error);

    int status = regcomp(&pattern->regex, source, REG_EXTENDED | REG_NOSUB);

    if (status != 0) {
        char cause[128];

        regerror(status, &pattern->regex, cause, sizeof cause);
        free(pattern);
        return pps_error_set(error, "regular expression /%.80s/: %s", source, cause);
    }
    pattern->next = *list;
    *list = pattern;
    return 0;
}

void pps_cubepl_patterns_free(struct pps_cubepl_pattern *list)
{
    while (list) {
        struct pps_cubepl_pattern *next = list->next;

        regfree(&list->regex);
        free(list);
        list = next;
    }
}

bool pps_cubepl_pattern_matches(struct pps_cubepl_pattern *pattern, const char *text,
                                int64_t *steps_left)
{
    size_t slot = pps_hash(0, &text, sizeof text) % ANSWERS;

    if (pattern->texts[slot] != text) {
        pattern->texts[slot] = text;
        pattern->answers[slot] = regexec(&pattern->regex, text, 0, NULL, 0) == 0;
    }
    /* The same for a remembered answer, so that a limit does not depend on addresses. */
    *steps_left -= STEPS_PER_SEARCH + (int64_t)strlen(text) / 4;
    return pattern->answers[slot];
}
