// Scans numbers, strings, templates and regular expressions.
#include "base/number.h"
#include "ts/lexer.h"

enum { LAST_CHARACTER = 0x10ffff };

static void fail_from(Lexer *lexer, const char *start, const char *message) {
    ts_fail(lexer, (Span){position_of(lexer, start), position_of(lexer, lexer->at)}, message);
}

// Digits with single underscores between them. The value is exact below 2^53.
static double scan_digits(Lexer *lexer, unsigned radix) {
    double value = 0;
    for (; digit_value(*lexer->at) < radix; lexer->at++) {
        value = value * radix + digit_value(*lexer->at);
        if (lexer->at[1] == '_' && digit_value(lexer->at[2]) < radix) lexer->at++;
    }
    return value;
}

static void scan_decimal(Lexer *lexer) {
    const char *start = lexer->at;
    lexer->token.number = scan_digits(lexer, 10);
    const char *integer_end = lexer->at;
    if (*lexer->at == '.') {
        lexer->token.has_point = true;
        lexer->at++;
        scan_digits(lexer, 10);
    }
    if ((*lexer->at | 0x20) == 'e') {
        const char *digits = lexer->at + 1 + (lexer->at[1] == '+' || lexer->at[1] == '-');
        if (is_digit(*digits)) lexer->at = digits;
        scan_digits(lexer, 10);
    }
    if (lexer->at != integer_end || integer_end - start > EXACT_DIGITS)
        lexer->token.number = number_parse_decimal((Str){start, (uint32_t)(lexer->at - start)});
}

// Steps over the prefix. A leading zero means octal in old scripts.
static unsigned scan_radix(Lexer *lexer) {
    const char *at = lexer->at;
    if (at[0] != '0') return 10;
    if (is_digit(at[1])) return is_digit(at[strspn(at, "01234567")]) ? 10 : 8;
    int letter = at[1] | 0x20;
    unsigned radix = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    if (radix == 10 || digit_value(at[2]) >= radix) return 10;
    lexer->at += 2;
    return radix;
}

static OUT_OF_LINE void scan_any_number(Lexer *lexer) {
    const char *start = lexer->at;
    unsigned radix = scan_radix(lexer);
    if (radix == 10)
        scan_decimal(lexer);
    else
        lexer->token.number = scan_digits(lexer, radix);
    bool is_big = *lexer->at == 'n' && !lexer->token.has_point;
    lexer->at += is_big;
    lexer->token.kind = is_big ? TOKEN_BIGINT : TOKEN_NUMBER;
    if ((*lexer->at & 0x80) || !ts_is_name_character((uint32_t)*lexer->at)) return;
    lexer->at++;
    fail_from(lexer, start, "this is not a valid number");
}

void ts_scan_number(Lexer *lexer) {
    PlainNumber plain = scan_plain_number(lexer->at);
    if (!plain.end) {
        scan_any_number(lexer);
        return;
    }
    lexer->token.number = plain_number_value(plain);
    lexer->token.has_point = plain.has_point;
    lexer->token.kind = TOKEN_NUMBER;
    lexer->at = plain.end;
}

static bool scan_hex(Lexer *lexer, int count, uint32_t *value) {
    for (*value = 0; count--; lexer->at++) {
        if (digit_value(*lexer->at) == NO_DIGIT) return false;
        *value = *value * 16 + digit_value(*lexer->at);
    }
    return true;
}

bool ts_scan_unicode_escape(Lexer *lexer, uint32_t *character) {
    if (*lexer->at != '{') return scan_hex(lexer, 4, character);
    const char *digits = ++lexer->at;
    double value = scan_digits(lexer, 16);
    if (lexer->at == digits || *lexer->at != '}' || value > LAST_CHARACTER) return false;
    lexer->at++;
    *character = (uint32_t)value;
    return true;
}

// Two escapes that spell a surrogate pair are one character in UTF-8.
static uint32_t join_surrogates(Lexer *lexer, uint32_t high) {
    if (high >> 10 != 0x36 || lexer->at[0] != '\\' || lexer->at[1] != 'u') return high;
    const char *start = lexer->at;
    uint32_t low;
    lexer->at += 2;
    if (ts_scan_unicode_escape(lexer, &low) && low >> 10 == 0x37)
        return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
    lexer->at = start;
    return high;
}

static uint32_t scan_octal(Lexer *lexer, uint32_t value) {
    for (int count = 1; count < 3 && value < 32 && digit_value(*lexer->at) < 8; count++)
        value = value * 8 + digit_value(*lexer->at++);
    return value;
}

// After the backslash. False when the escape is malformed.
static bool scan_escape(Lexer *lexer, Buffer *out) {
    static const char LETTERS[] = "bfnrtv", MEANINGS[] = "\b\f\n\r\t\v";
    if (lexer->at == lexer->end) return true;
    uint32_t c = utf8_next(&lexer->at, lexer->end);
    if (c == '\r' && *lexer->at == '\n') lexer->at++;
    if (c == '\r' || c == '\n' || is_line_separator(c)) return true;
    if (c == 'x' || c == 'u') {
        if (!(c == 'x' ? scan_hex(lexer, 2, &c) : ts_scan_unicode_escape(lexer, &c))) return false;
        c = join_surrogates(lexer, c);
    } else if (c >= '0' && c <= '7') {
        c = scan_octal(lexer, c - '0');
    } else if (c >= 'b' && c <= 'v' && strchr(LETTERS, (int)c)) {
        c = (uint32_t)MEANINGS[strchr(LETTERS, (int)c) - LETTERS];
    }
    buffer_utf8(out, c);
    return true;
}

// Steps to the next of the given bytes, or to a NUL.
static Str scan_run(Lexer *lexer, const char *stops) {
    Str run = {lexer->at, (uint32_t)strcspn(lexer->at, stops)};
    lexer->at += run.length;
    return run;
}

// Text with no escape in it is never copied.
static void finish_text(Lexer *lexer, TokenKind kind, Buffer *cooked, Str last_run) {
    if (cooked->length) buffer_str(cooked, last_run);
    lexer->token.kind = (uint8_t)kind;
    Atoms *atoms = &lexer->context->atoms;
    lexer->token.name =
        cooked->length ? atoms_intern(atoms, buffer_finish(cooked)) : atoms_intern_padded(atoms, last_run);
}

void ts_scan_string(Lexer *lexer) {
    const char *start = lexer->at++;
    Buffer cooked = {.arena = &lexer->context->scratch};
    for (;;) {
        Str run = scan_run(lexer, *start == '"' ? "\"\\\n\r" : "'\\\n\r");
        const char *stop = lexer->at;
        if (stop == lexer->end || *stop == '\n' || *stop == '\r') break;
        lexer->at++;
        if (*stop == *start) {
            finish_text(lexer, TOKEN_STRING, &cooked, run);
            return;
        }
        buffer_str(&cooked, run);
        if (!*stop)
            buffer_char(&cooked, '\0');
        else if (!scan_escape(lexer, &cooked))
            fail_from(lexer, stop, "this is not a valid escape");
    }
    fail_from(lexer, start, "this string is never closed");
}

// A tagged template may hold malformed escapes, so they are dropped rather than refused.
void ts_scan_template(Lexer *lexer) {
    const char *start = lexer->at++;
    Buffer cooked = {.arena = &lexer->context->scratch};
    for (;;) {
        Str run = scan_run(lexer, "`$\\\r");
        if (lexer->at == lexer->end) break;
        char stop = *lexer->at++;
        if (stop == '`' || (stop == '$' && *lexer->at == '{')) {
            lexer->at += stop == '$';
            finish_text(lexer, stop == '`' ? TOKEN_TEMPLATE_END : TOKEN_TEMPLATE_PART, &cooked, run);
            return;
        }
        buffer_str(&cooked, run);
        if (stop == '\\')
            scan_escape(lexer, &cooked);
        else if (stop != '\r' || *lexer->at != '\n')
            buffer_char(&cooked, stop == '\r' ? '\n' : stop);
    }
    fail_from(lexer, start, "this template is never closed");
}

void ts_rescan_template(Lexer *lexer) {
    lexer->at = text_at(lexer, lexer->token.span.start);
    ts_scan_template(lexer);
    lexer->token.span.end = position_of(lexer, lexer->at);
}

void ts_rescan_regex(Lexer *lexer) {
    const char *start = text_at(lexer, lexer->token.span.start);
    bool in_class = false;
    for (lexer->at = start + 1; in_class || *lexer->at != '/'; lexer->at++) {
        if (*lexer->at == '\\')
            lexer->at++;
        else if (*lexer->at == '[' || *lexer->at == ']')
            in_class = *lexer->at == '[';
        if (lexer->at == lexer->end || *lexer->at == '\n' || *lexer->at == '\r') {
            fail_from(lexer, start, "this regular expression is never closed");
            return;
        }
    }
    lexer->at += 1 + strspn(lexer->at + 1, "dgimsuvy");
    lexer->token.span.end = position_of(lexer, lexer->at);
}
