// The methods of strings and numbers that shader text and keys are commonly built with.
#include "base/number.h"
#include "eval/gpu/gpu.h"

#include <math.h>

static const char BLANKS[] = " \t\r\n\f\v";

uint32_t utf16_length(const Atom *string) {
    uint32_t length = 0;
    for (const char *at = string->text, *end = at + string->length; at < end;)
        length += utf8_next(&at, end) > 0xffff ? 2 : 1;
    return length;
}

bool append_text(Eval *e, Buffer *text, Value part) {
    if (e->now.gpu) part = settle(e, part);
    const Atom *string = to_string(e, part);
    if (string && text->length + string->length <= MOST_ITEMS) {
        buffer_str(text, atom_str(string));
        e->steps += string->length / 8;
        return true;
    }
    if (string)
        fail(e, "make it shorter", "this string is too long");
    else if (is_gpu(part))
        fail(e, "use numbers, or an `enum`", "a string cannot be made at run time on the GPU");
    else
        fail_expecting(e, part, "a part of a string", "a string or a number");
    return false;
}

bool list_characters(Eval *e, const Atom *string, Values *items) {
    for (const char *at = string->text, *end = at + string->length, *start = at; at < end; start = at) {
        utf8_next(&at, end);
        Value character = slice_value(e, (Str){start, (uint32_t)(at - start)});
        vec_push(e->arena, items, character);
    }
    return true;
}

static const Atom *string_argument(Call *call, uint32_t index) {
    Value value = static_argument(call, index);
    if (value.kind != VALUE_STRING) fail_expecting(call->e, value, "this argument", "a string");
    return value.kind == VALUE_STRING ? value.string : NULL;
}

typedef enum { INCLUDES, STARTS_WITH, ENDS_WITH } Test;

static Value test(Call *call) {
    const Atom *whole = call->receiver.string, *part = call->count == 1 ? string_argument(call, 0) : NULL;
    if (!part) return failure(call->e);
    if (call->variant == INCLUDES) return boolean_value(strstr(whole->text, part->text));
    return boolean_value((call->variant == STARTS_WITH ? str_starts_with : str_ends_with)(atom_str(whole), part->text));
}

// Positions count UTF-16 units and case depends on tables, so other text is left to the app.
static bool is_ascii(Eval *e, const Atom *string) {
    if (utf16_length(string) == string->length) return true;
    fail(e, "use ASCII", "this is run only by the app for text beyond ASCII");
    return false;
}

Value character_at(Eval *e, const Atom *string, uint32_t index) {
    if (!is_ascii(e, string)) return failure(e);
    return index < string->length ? slice_value(e, (Str){string->text + index, 1}) : UNDEFINED;
}

// As most methods but `slice` take it: a negative one is zero.
static bool read_offset(Call *call, uint32_t index, uint32_t *offset) {
    if (!read_position(call, index, call->receiver.string->length, offset)) return false;
    Value given = static_argument(call, index);
    if (given.kind == VALUE_NUMBER && given.number < 0) *offset = 0;
    return true;
}

static Value substring(Call *call) {
    const Atom *whole = call->receiver.string;
    uint32_t a = 0, b = whole->length;
    if (!is_ascii(call->e, whole) || !read_offset(call, 0, &a) || !read_offset(call, 1, &b)) return failure(call->e);
    return slice_value(call->e, (Str){whole->text + (a < b ? a : b), a < b ? b - a : a - b});
}

static Value index_of(Call *call) {
    const Atom *whole = call->receiver.string, *part = string_argument(call, 0);
    uint32_t start = 0;
    if (!part || !is_ascii(call->e, whole) || !read_offset(call, 1, &start)) return failure(call->e);
    const char *found = strstr(whole->text + start, part->text);
    return number_value(found ? (double)(found - whole->text) : -1);
}

static Value character(Call *call) {
    const Atom *whole = call->receiver.string;
    Value index = call->count ? static_argument(call, 0) : number_value(0);
    if (index.kind != VALUE_NUMBER) return fail_expecting(call->e, index, "this position", "a constant number");
    if (!is_ascii(call->e, whole)) return failure(call->e);
    bool is_inside = index.number > -1 && index.number < whole->length, gives_code = call->variant;
    if (gives_code) return number_value(is_inside ? (double)whole->text[(uint32_t)index.number] : NAN);
    return is_inside ? character_at(call->e, whole, (uint32_t)index.number) : text_value(call->e, "");
}

static Value slice(Call *call) {
    uint32_t start = 0, end = call->receiver.string->length;
    if (!is_ascii(call->e, call->receiver.string) || !read_position(call, 0, end, &start) ||
        !read_position(call, 1, end, &end))
        return failure(call->e);
    return slice_value(call->e, (Str){call->receiver.string->text + start, start < end ? end - start : 0});
}

static Value change_case(Call *call) {
    if (!is_ascii(call->e, call->receiver.string)) return failure(call->e);
    Buffer text = {.arena = call->e->arena};
    for (const char *at = call->receiver.string->text; *at; at++) {
        buffer_char(&text, (char)(!is_letter(*at) ? *at : call->variant ? *at & ~0x20 : *at | 0x20));
    }
    return slice_value(call->e, buffer_finish(&text));
}

static Value trim(Call *call) {
    const char *start = call->receiver.string->text, *end = start + call->receiver.string->length;
    for (start += strspn(start, BLANKS); end > start && strchr(BLANKS, end[-1]);) end--;
    return slice_value(call->e, (Str){start, (uint32_t)(end - start)});
}

static Value repeat(Call *call) {
    Value count = static_argument(call, 0);
    Buffer text = {.arena = call->e->arena};
    if (count.kind != VALUE_NUMBER) return fail_expecting(call->e, count, "this count", "a number");
    for (uint32_t i = 1; i <= count.number && call->receiver.string->length; i++)
        if (!append_text(call->e, &text, call->receiver)) return failure(call->e);
    return slice_value(call->e, buffer_finish(&text));
}

static void split_at(Eval *e, const Atom *whole, const Atom *separator, uint32_t most, Values *pieces) {
    for (const char *at = whole->text, *found; at; at = found ? found + separator->length : NULL) {
        found = pieces->count < most ? strstr(at, separator->text) : NULL;
        Value piece = slice_value(e, found ? (Str){at, (uint32_t)(found - at)} : str_of(at));
        vec_push(e->arena, pieces, piece);
    }
}

static Value split(Call *call) {
    const Atom *separator = string_argument(call, 0);
    Values pieces = {0};
    uint32_t most = UINT32_MAX;
    if (!separator || !read_position(call, 1, MOST_ITEMS, &most)) return failure(call->e);
    if (separator->length)
        split_at(call->e, call->receiver.string, separator, UINT32_MAX, &pieces);
    else
        list_characters(call->e, call->receiver.string, &pieces);
    return new_array(call->e, pieces.items, smaller(pieces.count, most));
}

// The text that a call's first argument matches, if that is a regular expression of plain characters. Otherwise NULL.
static const Atom *plain_pattern(Eval *e, bool *is_global) {
    const Node *pattern = e->now.at->kind == NODE_CALL ? e->now.at->arguments : NULL;
    if (!pattern || pattern->kind != NODE_REGEX) return NULL;
    Str source = sources_text(&e->context->sources, pattern->span);
    Buffer text = {.arena = e->arena};
    const char *at = source.data + 1, *end = source.data + source.length;
    for (; at < end && *at != '/'; at++) {
        bool is_escaped = *at == '\\', is_syntax = strchr("^$\\.*+?()[]{}|/", at[is_escaped]);
        if (is_syntax != is_escaped) return NULL;
        buffer_char(&text, *(at += is_escaped));
    }
    *is_global = end - at == 2 && at[1] == 'g';
    return end - at == 1 || *is_global ? intern(e->context, buffer_finish(&text)) : NULL;
}

static Value replace(Call *call) {
    Eval *e = call->e;
    bool is_global = call->variant;
    const Atom *old = plain_pattern(e, &is_global);
    if (!old) old = string_argument(call, 0);
    const Atom *new = old ? string_argument(call, 1) : NULL;
    if (!new) return failure(e);
    if (!old->length || strchr(new->text, '$'))
        return fail(e, "replace plain text with plain text", "this replacement is run only by the app");
    Values pieces = {0};
    Buffer text = {.arena = e->arena};
    split_at(e, call->receiver.string, old, is_global ? UINT32_MAX : 1, &pieces);
    for (uint32_t i = 0; i < pieces.count; i++)
        if ((i && !append_text(e, &text, string_value(new))) || !append_text(e, &text, pieces.items[i]))
            return failure(e);
    return slice_value(e, buffer_finish(&text));
}

static Value pad(Call *call) {
    const Atom *whole = call->receiver.string;
    const Atom *filler = call->count > 1 ? string_argument(call, 1) : atom(call->e, " ");
    uint32_t length = 0;
    if (!filler || !is_ascii(call->e, whole) || !is_ascii(call->e, filler)) return failure(call->e);
    Value wanted = static_argument(call, 0);
    if (wanted.kind != VALUE_NUMBER || !(wanted.number < MOST_ITEMS))
        return fail_expecting(call->e, wanted, "this length", "a small number");
    if (filler->length && wanted.number > whole->length) length = (uint32_t)wanted.number - whole->length;
    Buffer text = {.arena = call->e->arena};
    if (call->variant) buffer_str(&text, atom_str(whole));
    for (uint32_t i = 0; i < length; i++) buffer_char(&text, filler->text[i % filler->length]);
    if (!call->variant) buffer_str(&text, atom_str(whole));
    call->e->steps += length / 8;
    return slice_value(call->e, buffer_finish(&text));
}

static Value own_text(Call *call) {
    Value radix = static_argument(call, 0), value = call->receiver;
    if (value.kind == VALUE_STRING || radix.kind == VALUE_UNDEFINED) return string_value(to_string(call->e, value));
    if (!same_value(radix, number_value(16)) || value.number != number_to_uint32(value.number))
        return fail(call->e, "use base ten", "this base is run only by the app");
    return text_value(call->e, text_format(call->e->arena, "%x", number_to_uint32(value.number)));
}

// C rounds an exact tie to even, and JavaScript away from zero.
static Value to_fixed(Call *call) {
    Value digits = call->count ? static_argument(call, 0) : number_value(0);
    double number = call->receiver.number;
    if (digits.kind != VALUE_NUMBER || !(digits.number >= 0 && digits.number <= 20) || !(fabs(number) < 1e15))
        return fail_expecting(call->e, digits, "the number of digits", "a small whole number");
    double scaled = ldexp(number, (int)digits.number + 1);
    if (scaled == trunc(scaled) && fmod(scaled, 2) != 0) number = nextafter(number, number * 2);
    char *text = (char *)text_format(call->e->arena, "%.*f", (int)digits.number, number == 0 ? 0 : number);
    char *point = text + strspn(text, "-0123456789");
    if (*point) *point = '.';
    return text_value(call->e, text);
}

// The text of the first argument from its first character that is not blank; NULL on failure.
static const char *text_to_parse(Call *call) {
    Value given = static_argument(call, 0);
    const Atom *text = to_string(call->e, given);
    if (!text) fail_expecting(call->e, given, "the text that this parses", "a constant string");
    return text && is_ascii(call->e, text) ? text->text + strspn(text->text, BLANKS) : NULL;
}

static Value unknown_number(Eval *e) {
    Value number = failure(e);
    if (number.kind == VALUE_HOST) number.host->is_number = true;
    return number;
}

Value parse_float(Call *call) {
    const char *text = text_to_parse(call), *end;
    return text ? number_value(parse_decimal(text, &end)) : unknown_number(call->e);
}

static int digit_value(char character) {
    if (character >= '0' && character <= '9') return character - '0';
    int letter = character | 0x20;
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : INT8_MAX;
}

Value parse_int(Call *call) {
    const char *text = text_to_parse(call);
    if (!text) return unknown_number(call->e);
    Value given = static_argument(call, 1);
    if (!is_primitive(given)) return fail_expecting(call->e, given, "a radix", "a constant number");
    int32_t radix = (int32_t)number_to_uint32(to_number(given));
    const char *digits = text + (*text == '-' || *text == '+');
    if ((!radix || radix == 16) && digits[0] == '0' && (digits[1] | 0x20) == 'x') {
        digits += 2;
        radix = 16;
    }
    if (!radix) radix = 10;
    if (radix < 2 || radix > 36 || digit_value(*digits) >= radix) return number_value(NAN);
    double number = 0;
    for (; digit_value(*digits) < radix; digits++) number = number * radix + digit_value(*digits);
    return number_value(*text == '-' ? -number : number);
}

const Native STRING_METHODS[] = {
    {"includes", test, INCLUDES, NULL},
    {"startsWith", test, STARTS_WITH, NULL},
    {"endsWith", test, ENDS_WITH, NULL},
    {"slice", slice, 0, NULL},
    {"substring", substring, 0, NULL},
    {"indexOf", index_of, 0, NULL},
    {"charAt", character, false, NULL},
    {"charCodeAt", character, true, NULL},
    {"toUpperCase", change_case, true, NULL},
    {"toLowerCase", change_case, false, NULL},
    {"trim", trim, 0, NULL},
    {"repeat", repeat, 0, NULL},
    {"padStart", pad, false, NULL},
    {"padEnd", pad, true, NULL},
    {"split", split, 0, NULL},
    {"replace", replace, false, NULL},
    {"replaceAll", replace, true, NULL},
    {"toString", own_text, 0, NULL},
    {0},
};

const Native NUMBER_METHODS[] = {{"toString", own_text, 0, NULL}, {"toFixed", to_fixed, 0, NULL}, {0}};
