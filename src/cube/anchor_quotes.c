#include "cube/anchor_quotes.h"

#include <ctype.h>
#include <string.h>

static const char tag[] = "<cubepl";

/* Takes a byte of the tag. True if a quote must go before it. */
static bool step_in_tag(struct pps_cube_quoter *quoter, char byte)
{
    bool letter = isalpha((unsigned char)byte);
    bool toggles = quoter->added ? !letter : letter && quoter->last == '=' && !quoter->quote;

    quoter->added ^= toggles;
    quoter->last = byte;
    if (byte == quoter->quote)
        quoter->quote = 0;
    else if (!quoter->quote && (byte == '"' || byte == '\''))
        quoter->quote = byte;
    else if (!quoter->quote && byte == '>')
        quoter->matched = 0;
    return toggles;
}

void pps_cube_quote(struct pps_cube_quoter *quoter, const char *text, size_t size,
                    struct pps_buffer *out)
{
    size_t copied = 0;

    for (size_t at = 0; at < size; at++) {
        if (quoter->matched < strlen(tag)) {
            quoter->matched =
                text[at] == tag[quoter->matched] ? quoter->matched + 1 : text[at] == '<';
        } else if (step_in_tag(quoter, text[at])) {
            pps_buffer_add(out, text + copied, at - copied);
            pps_buffer_text(out, "\"");
            copied = at;
        }
    }
    pps_buffer_add(out, text + copied, size - copied);
}
