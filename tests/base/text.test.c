// Formatting, against the C library's, and quoting.
#include "base/text.h"
#include "check.h"

static Arena *arena;

#define CHECK_FORMAT(...)                                      \
    do {                                                       \
        char expected[200];                                    \
        snprintf(expected, sizeof expected, __VA_ARGS__);      \
        CHECK_TEXT(text_format(arena, __VA_ARGS__), expected); \
    } while (0)

static void test_formats(void) {
    CHECK_FORMAT("plain");
    CHECK_FORMAT("%s", "");
    CHECK_FORMAT("%s_%u%s", "name", 4294967295u, "!");
    CHECK_FORMAT("%u%% of %s", 0u, "all");
    CHECK_FORMAT("%s, then %04x %.*s %d %s", "simple", 255u, 2, "cut", -7, "and simple again");
    CHECK_FORMAT("%s%90d", "longer than a buffer starts", 1);
}

static bool writes_integer(int64_t value) {
    char expected[24];
    Buffer out = {.arena = arena};
    snprintf(expected, sizeof expected, "%lld", (long long)value);
    buffer_integer(&out, value);
    return !strcmp(buffer_finish(&out).data, expected);
}

static void test_integers(void) {
    bool are_right = writes_integer(INT64_MAX) && writes_integer(INT64_MIN);
    for (int64_t power = 1, digits = 1; digits <= 18; digits++, power *= 10)
        are_right &= writes_integer(power - 1) && writes_integer(power) && writes_integer(-7 * power - 3);
    CHECK(are_right);
}

// Plain text is skipped a word at a time, so the character is tried at each place in a word.
static bool quotes_everywhere(const char *character, const char *quoted) {
    bool is_right = true;
    for (int before = 0; before <= 17; before++) {
        Buffer out = {.arena = arena};
        const char *plain = "~ !#[]=;0123456789";
        buffer_quoted(&out, str_of(text_format(arena, "%.*s%s%s", before, plain, character, plain)));
        is_right &= !strcmp(buffer_finish(&out).data, text_format(arena, "\"%.*s%s%s\"", before, plain, quoted, plain));
    }
    return is_right;
}

static void test_quoting(void) {
    CHECK(quotes_everywhere("\"", "\\\""));
    CHECK(quotes_everywhere("\\", "\\\\"));
    CHECK(quotes_everywhere("\n", "\\n"));
    CHECK(quotes_everywhere("\x1f", "\\u001f"));
    CHECK(quotes_everywhere("\x7f", "\\u007f"));
    CHECK(quotes_everywhere("<", "<"));
    CHECK(quotes_everywhere("</", "\\u003c/"));
    CHECK(quotes_everywhere("é", "é"));
    CHECK(quotes_everywhere("\xe2\x80\xa8", "\\u2028"));
    CHECK(quotes_everywhere("\xff", "\xef\xbf\xbd"));
}

int main(void) {
    Heap heap = {0};
    arena = &(Arena){.heap = &heap};
    test_formats();
    test_integers();
    test_quoting();
    heap_free_except(&heap, NULL);
    return check_totals();
}
