/* A JSON scanner's smallest steps. Each advances *at past what it takes, or returns false. They
 * read ahead unchecked, which the zeros after an input allow: none of them takes a zero byte. */
#ifndef PPS_READERS_TOKENS_H
#define PPS_READERS_TOKENS_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PPS_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Eight bytes, the first of them lowest. */
static inline uint64_t pps_token_word(const char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

static inline bool pps_token_is_blank(char byte)
{
    return byte == '\n' || byte == ' ' || byte == '\r' || byte == '\t';
}

static inline const char *pps_token_skip_blanks(const char *at)
{
    while ((unsigned char)*at <= ' ' && pps_token_is_blank(*at)) {
        at++;
        if (pps_token_word(at) == PPS_EACH_BYTE(' '))
            at += 8;
        while (at[0] == ' ' && at[1] == ' ')
            at += 2;
    }
    return at;
}

/* Takes a literal that is shorter than the padding. */
static inline bool pps_token_here(const char **at, const char *literal)
{
    if (memcmp(*at, literal, strlen(literal)) != 0)
        return false;
    *at += strlen(literal);
    return true;
}

/* Takes any blanks, whatever follows, and then the literal. */
static inline bool pps_token_next(const char **at, const char *literal)
{
    *at = pps_token_skip_blanks(*at);
    return pps_token_here(at, literal);
}

#endif
