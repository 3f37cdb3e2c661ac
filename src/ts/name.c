// Which words are keywords, and the names that have escapes or letters outside ASCII.
#include "ts/lexer.h"

void ts_tag_keywords(Context *context) {
    static const struct {
        char text[SHORT_NAME];
        uint8_t length;
    } WORDS[] = {
#define X(name, text) {text, sizeof(text) - 1},
        TS_CONTEXTUAL_WORDS(X) TS_RESERVED_WORDS(X)
#undef X
    };
    for (unsigned i = 0; i < COUNT_OF(WORDS); i++) {
        Atom *word = atoms_intern_short(&context->atoms, short_name_at(WORDS[i].text), WORDS[i].length);
        word->tags[TAG_TS_KEYWORD] = (uint16_t)(1 + i);
    }
}

// Unicode's table of letters is larger than this parser. Ruling out its blocks of punctuation and symbols accepts
// every valid name, and still catches a pasted quotation mark or dash.
bool ts_is_name_character(uint32_t c) {
    if (c < 0x80) return is_word_byte((char)c) || c == '$';
    if (c < 0xc0) return c == 0xaa || c == 0xb5 || c == 0xb7 || c == 0xba;
    if (c >= 0x2000 && c < 0x2070) return c == 0x200c || c == 0x200d || c == 0x203f || c == 0x2040 || c == 0x2054;
    bool is_symbol = c == 0xd7 || c == 0xf7 || (c >= 0x2190 && c < 0x2c00) || (c >= 0x1f000 && c < 0x1fb00);
    return !is_symbol && !is_wide_space(c) && c != 0xfffd;
}

static bool scan_name_character(Lexer *lexer, uint32_t *character) {
    if (lexer->at == lexer->end) return false;
    if (lexer->at[0] != '\\' || lexer->at[1] != 'u') {
        *character = utf8_next(&lexer->at, lexer->end);
    } else {
        lexer->at += 2;
        if (!ts_scan_unicode_escape(lexer, character)) return false;
    }
    return ts_is_name_character(*character);
}

void ts_scan_unusual_name(Lexer *lexer, const char *start) {
    Buffer name = {.arena = &lexer->context->scratch};
    buffer_str(&name, (Str){start, (uint32_t)(lexer->at - start)});
    const char *end = lexer->at;
    for (uint32_t character; scan_name_character(lexer, &character); end = lexer->at) buffer_utf8(&name, character);
    lexer->at = end;
    lexer->token.name = intern(lexer->context, buffer_finish(&name));
}
