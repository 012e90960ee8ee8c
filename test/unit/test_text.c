#include "base/array.h"
#include "base/text.h"

#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define BAD "\xef\xbf\xbd"

static void names_become_utf8_and_printable(void **state)
{
    static const struct {
        const char *bytes, *utf8, *printable;
    } cases[] = {
        {"größe 日本 😀", "größe 日本 😀", "größe 日本 😀"},
        {"gr\xf6n", "gr" BAD "n", "gr" BAD "n"},
        {"cut\xe6\x97", "cut" BAD BAD, "cut" BAD BAD},
        {"\xc0\xaf", BAD BAD, BAD BAD},
        {"\xed\xa0\x80", BAD BAD BAD, BAD BAD BAD},
        {"\xf4\x90\x80\x80", BAD BAD BAD BAD, BAD BAD BAD BAD},
        {"a\n\t\033[m\x7f", "a\n\t\033[m\x7f", "a\\n\\t\\x1b[m\\x7f"},
        {"\xc2\x9b\xe2\x80\xa8", "\xc2\x9b\xe2\x80\xa8", "\\u009b\\u2028"},
    };

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        struct pps_buffer out = {0};

        pps_text_utf8(&out, cases[i].bytes, strlen(cases[i].bytes));
        assert_string_equal(pps_buffer_string(&out), cases[i].utf8);
        out.size = 0;
        pps_text_printable(&out, cases[i].bytes, strlen(cases[i].bytes));
        assert_string_equal(pps_buffer_string(&out), cases[i].printable);
        pps_buffer_free(&out);
    }
}

static void text_is_fitted_by_terminal_columns(void **state)
{
    static const struct {
        const char *text;
        size_t columns;
        const char *fitted;
        size_t width;
    } cases[] = {
        {"abcdefghij", 10, "abcdefghij", 10},     {"abcdefghij", 9, "abc...hij", 9},
        {"abcdefghij", 8, "abc...ij", 8},         {"abcdefghij", 3, "...", 3},
        {"日本語の名前", 12, "日本語の名前", 12}, {"日本語の名前", 8, "日...前", 7},
        {"e\xcc\x81", 3, "e\xcc\x81", 1},
    };

    (void)state;
    for (size_t i = 0; i < PPS_COUNT(cases); i++) {
        struct pps_buffer out = {0};

        assert_int_equal(pps_text_fit(&out, cases[i].text, cases[i].columns), cases[i].width);
        assert_string_equal(pps_buffer_string(&out), cases[i].fitted);
        assert_int_equal(pps_text_width(cases[i].fitted), cases[i].width);
        pps_buffer_free(&out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_become_utf8_and_printable),
        cmocka_unit_test(text_is_fitted_by_terminal_columns),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
