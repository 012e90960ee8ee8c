#include "base/text.h"

#include <iconv.h>
#include <locale.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

static const char replacement[] = "\xef\xbf\xbd";

/* Opening a decoder costs many characters' time, so one is kept until the process ends. */
static void convert(char **in, size_t length, char **out, size_t room)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static iconv_t decoder;
    static bool is_open;

    pthread_mutex_lock(&lock);
    if (!is_open) {
        decoder = iconv_open("WCHAR_T", "UTF-8");
        is_open = (intptr_t)decoder != -1;
    }
    if (is_open)
        iconv(decoder, in, &length, out, &room);
    pthread_mutex_unlock(&lock);
}

/* Decodes one character. Returns its length in bytes, or 0 if the first byte starts none. */
static size_t decode(const char *text, size_t length, wchar_t *character)
{
    *character = (unsigned char)text[0];
    if (*character < 0x80)
        return 1;

    char *in = (char *)text;
    char *out = (char *)character;

    convert(&in, length < 4 ? length : 4, &out, sizeof *character);
    return out != (char *)character && *character <= 0x10ffff ? (size_t)(in - text) : 0;
}

/* Control codes, line separators and the marks that reorder bidirectional text. */
static bool is_obeyed(wchar_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

static void spell_out(struct pps_buffer *out, wchar_t c)
{
    if (c == '\n' || c == '\t')
        pps_buffer_text(out, c == '\n' ? "\\n" : "\\t");
    else
        pps_buffer_format(out, c < 0x80 ? "\\x%02x" : "\\u%04x", (unsigned)c);
}

static void append(struct pps_buffer *out, const char *text, size_t length, bool for_terminal)
{
    size_t copied = 0;

    for (size_t at = 0; at < length;) {
        wchar_t character;
        size_t size = decode(text + at, length - at, &character);

        if (size > 0 && !(for_terminal && is_obeyed(character))) {
            at += size;
            continue;
        }
        pps_buffer_add(out, text + copied, at - copied);
        if (size > 0)
            spell_out(out, character);
        else
            pps_buffer_text(out, replacement);
        at += size > 0 ? size : 1;
        copied = at;
    }
    pps_buffer_add(out, text + copied, length - copied);
}

void pps_text_utf8(struct pps_buffer *out, const char *text, size_t length)
{
    append(out, text, length, false);
}

void pps_text_printable(struct pps_buffer *out, const char *text, size_t length)
{
    append(out, text, length, true);
}

/* Loading a locale reads files, so it is done once, and kept until the process ends. */
static locale_t unicode;

static void load_unicode(void)
{
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

/* By one fixed locale, so that a report does not depend on who makes it. */
static size_t character_width(wchar_t character)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (character < 0x80)
        return 1;
    pthread_once(&once, load_unicode);
    if (!unicode)
        return 1;

    locale_t previous = uselocale(unicode);
    int width = wcwidth(character);

    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

/* Steps over the next character and returns its width. */
static size_t step(const char **text)
{
    wchar_t character;
    size_t size = decode(*text, strnlen(*text, 4), &character);

    *text += size > 0 ? size : 1;
    return character_width(character);
}

size_t pps_text_width(const char *printable)
{
    size_t width = 0;

    while (*printable)
        width += step(&printable);
    return width;
}

size_t pps_text_fit(struct pps_buffer *out, const char *printable, size_t columns)
{
    size_t rest = pps_text_width(printable);
    const char *cut = printable;
    size_t taken = 0;

    if (rest > columns) {
        for (const char *next = cut;; cut = next) {
            size_t width = step(&next);

            if (taken + width > (columns - 2) / 2)
                break;
            taken += width;
        }
        pps_buffer_add(out, printable, (size_t)(cut - printable));
        pps_buffer_text(out, "...");
        rest -= taken;
        taken += 3;
        while (*cut && taken + rest > columns)
            rest -= step(&cut);
    }
    pps_buffer_text(out, cut);
    return taken + rest;
}

void pps_text_name(struct pps_buffer *out, const char *name, size_t columns)
{
    struct pps_buffer printable = {0};

    pps_text_printable(&printable, name, strlen(name));
    pps_text_fit(out, pps_buffer_string(&printable), columns);
    out->failed |= printable.failed;
    pps_buffer_free(&printable);
}
